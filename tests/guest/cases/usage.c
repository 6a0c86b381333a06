// SPDX-License-Identifier: GPL-2.0-only
/* The DRM usage keys of fdinfo, as a monitor with no privilege reads them. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "test.h"

static const char * const engines[] = { "vertex", "fragment", "compute" };

/* In bytes or in nanoseconds. */
static u64 usage(struct client *c, const char *prefix, const char *name)
{
	char path[64], key[64], *unit;
	const char *line;
	u64 value;

	snprintf(path, sizeof(path), "/proc/self/fdinfo/%d", c->fd);
	snprintf(key, sizeof(key), "\n%s-%s:", prefix, name);
	line = strstr(file_read(path), key);
	if (!line)
		FAIL("fdinfo has no %s-%s", prefix, name);

	value = strtoull(line + strlen(key), &unit, 10);
	if (!strncmp(unit, " KiB", 4))
		return value * SZ_1K;
	return strncmp(unit, " MiB", 4) ? value : value * SZ_1M;
}

static u64 model_busy_ns(const char *engine)
{
	char name[32];

	snprintf(name, sizeof(name), "busy_ns_%s", engine);
	return model_get(name);
}

TEST(usage, engine_time_follows_the_model)
{
	struct client *busy = client_open(), *idle = client_open();
	u64 start[ARRAY_SIZE(engines)], seen[ARRAY_SIZE(engines)] = {};

	for (size_t e = 0; e < ARRAY_SIZE(engines); e++)
		start[e] = model_busy_ns(engines[e]);

	model_set("work_ns=4000000 jitter=7");
	for (int i = 0; i < 40; i++) {
		CHECK_EQ(run(busy, command_create(busy, i % 3 ? RENDER : COMPUTE)), 0);
		sleep_ms(6);
		for (size_t e = 0; e < ARRAY_SIZE(engines); e++) {
			u64 now = usage(busy, "drm-engine", engines[e]);

			CHECK_LE(seen[e], now);
			seen[e] = now;
		}
	}

	/* The time is the client's, and outlives the queue that it was spent on. */
	queue_destroy(busy, busy->queue);
	driver_settle();
	for (size_t e = 0; e < ARRAY_SIZE(engines); e++) {
		u64 recorded = model_busy_ns(engines[e]) - start[e];
		u64 shown = usage(busy, "drm-engine", engines[e]);

		context("%s", engines[e]);
		CHECK_LT(0, recorded);
		if (!strcmp(engines[e], "vertex") && !chip_has(VERTEX_TIME))
			recorded = 0;
		CHECK_LE(llabs((long long)(shown - recorded)), recorded / 10);
		CHECK_EQ(usage(idle, "drm-engine", engines[e]), 0);
	}
}

static void check_as_nobody(struct client *busy, struct client *idle)
{
	u64 held;

	MUST(setuid(NOBODY));
	MUST(prctl(PR_SET_DUMPABLE, 1));

	held = usage(busy, "asahi-driver", "memory");
	CHECK_LE(busy->chip->pools_size, held);
	CHECK_LE(64 * SZ_1M + held, usage(busy, "drm-resident", "memory"));
	CHECK_LE(usage(busy, "drm-resident", "memory"), usage(busy, "drm-total", "memory"));
	CHECK_EQ(usage(busy, "drm-total", "memory") - usage(idle, "drm-total", "memory"),
		 64 * SZ_1M + held);
	CHECK_EQ(usage(idle, "asahi-driver", "memory"), 0);
	CHECK(usage(busy, "drm-client", "id") != usage(idle, "drm-client", "id"));
}

TEST(usage, memory_includes_the_drivers_share)
{
	struct client *idle = client_open(), *busy = client_open();
	struct bo bo = bo_create(busy, 64 * SZ_1M, 0);
	u64 pages;
	pid_t child;

	pass_first_render();
	bo_bind(busy, &bo, va_alloc(busy, bo.size), BIND_RW);
	pages = driver_stat("kernel_pages");
	for (enum kind kind = 0; kind < KINDS; kind++)
		CHECK_EQ(run(busy, command_create(busy, kind)), 0);
	driver_settle();

	/* The rest is page tables and the like. */
	CHECK_LE((driver_stat("kernel_pages") - pages) * GPU_PAGE,
		 usage(busy, "asahi-driver", "memory") + 2 * SZ_1M);

	/* By now the GPU is off, and reading one of its registers would be a violation. */
	sleep_ms(100);
	child = child_fork();
	if (!child) {
		check_as_nobody(busy, idle);
		child_exit();
	}
	child_join(child);
}

/* Not with conservative=1. */
TEST_IF(reclaim, idle_pools_are_given_back_under_pressure, OWN_POOLS)
{
	struct client *c = client_warm();

	CHECK_LE(c->chip->pools_size, usage(c, "asahi-driver", "memory"));
	do {
		file_write("/proc/sys/vm/drop_caches", "2");
		sleep_ms(500);
	} while (usage(c, "asahi-driver", "memory") > SZ_1M);
	model_audit();

	for (enum kind kind = 0; kind < KINDS; kind++)
		CHECK_EQ(run(c, command_create(c, kind)), 0);
}
