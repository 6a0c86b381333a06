// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <linux/sync_file.h>

#include "fence.h"

/* sw_sync is a debugging interface and has no UAPI header. */
struct sw_sync_create_fence {
	u32 value;
	char name[32];
	int fence;
};

#define SW_SYNC_PATH		"/sys/kernel/debug/sync/sw_sync"
#define SW_SYNC_CREATE_FENCE	_IOWR('W', 0, struct sw_sync_create_fence)
#define SW_SYNC_INCREMENT	_IOW('W', 1, u32)

u32 sync_create(struct client *c)
{
	u32 sync;

	MUST(drmSyncobjCreate(c->fd, 0, &sync));
	return sync;
}

void sync_destroy(struct client *c, u32 sync)
{
	MUST(drmSyncobjDestroy(c->fd, sync));
}

bool sync_has_fence(struct client *c, u32 sync)
{
	return drmSyncobjWait(c->fd, &sync, 1, 0, 0, NULL) != -EINVAL;
}

bool sync_is_signalled(struct client *c, u32 sync)
{
	int ret = drmSyncobjWait(c->fd, &sync, 1, 0, 0, NULL);

	CHECK(!ret || ret == -ETIME);
	return !ret;
}

u32 sync_from_file(struct client *c, int file)
{
	u32 sync = sync_create(c);

	MUST(drmSyncobjImportSyncFile(c->fd, sync, file));
	return sync;
}

int sync_to_file(struct client *c, u32 sync)
{
	int file;

	MUST(drmSyncobjExportSyncFile(c->fd, sync, &file));
	return file;
}

static bool sync_file_poll(int file, int timeout_ms)
{
	struct pollfd poller = { .fd = file, .events = POLLIN };

	return MUST(poll(&poller, 1, timeout_ms));
}

bool sync_file_is_signalled(int file)
{
	return sync_file_poll(file, 0);
}

int sync_file_result(int file)
{
	struct sync_file_info info = {};

	if (!sync_file_poll(file, PATIENCE_S * 1000))
		FAIL("a fence did not signal");
	MUST(ioctl(file, SYNC_IOC_FILE_INFO, &info));
	CHECK(info.status);
	return info.status < 0 ? -info.status : 0;
}

int sync_result(struct client *c, u32 sync)
{
	int file = sync_to_file(c, sync);
	int result = sync_file_result(file);

	close(file);
	return result;
}

void timeline_wait(struct client *c, u32 sync, u64 point)
{
	uint64_t value = point;

	MUST(drmSyncobjTimelineWait(c->fd, &sync, &value, 1, now_ns() + PATIENCE_S * 1000000000ull,
				    0, NULL));
}

u64 timeline_reached(struct client *c, u32 sync)
{
	uint64_t point;

	MUST(drmSyncobjQuery(c->fd, &sync, &point, 1));
	return point;
}

struct gate gate_create(struct client *c)
{
	struct gate gate = { .timeline = MUST(open(SW_SYNC_PATH, O_RDWR | O_CLOEXEC)) };
	struct sw_sync_create_fence args = { .value = 1, .name = "gate" };

	MUST(ioctl(gate.timeline, SW_SYNC_CREATE_FENCE, &args));
	gate.sync = sync_from_file(c, args.fence);
	close(args.fence);
	return gate;
}

void gate_open(struct gate *gate)
{
	u32 step = 1;

	MUST(ioctl(gate->timeline, SW_SYNC_INCREMENT, &step));
	close(gate->timeline);
}
