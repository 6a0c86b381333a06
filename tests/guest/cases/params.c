// SPDX-License-Identifier: GPL-2.0-only
/* Finding the device, GET_PARAMS, GET_TIME, and the sizes of ioctl arguments. */
#include <sys/ioctl.h>

#include "test.h"

#define FILL	0xa5

static u64 capability(int fd, u64 name)
{
	uint64_t value;

	MUST(drmGetCap(fd, name, &value));
	return value;
}

TEST(params, device_is_what_mesa_looks_for)
{
	int fd = device_open();
	drmDevicePtr device;

	CHECK_EQ(drmGetDevice2(fd, 0, &device), 0);
	CHECK_EQ(device->bustype, DRM_BUS_PLATFORM);
	CHECK(device->available_nodes & BIT(DRM_NODE_RENDER));
	CHECK_EQ(capability(fd, DRM_CAP_PRIME), DRM_PRIME_CAP_IMPORT | DRM_PRIME_CAP_EXPORT);
	CHECK(capability(fd, DRM_CAP_SYNCOBJ));
	CHECK(capability(fd, DRM_CAP_SYNCOBJ_TIMELINE));
}

TEST(params, values)
{
	struct client *c = client_open();
	const struct drm_asahi_params_global *params = &c->params;

	CHECK_EQ(params->features, c->chip->features);
	CHECK_EQ(params->gpu_generation, c->chip->generation);
	CHECK_EQ(params->gpu_variant, c->chip->variant);
	CHECK_EQ(params->gpu_revision, c->chip->revision);
	CHECK_EQ(params->num_dies, 1);
	CHECK_EQ(params->num_clusters_total, 1);
	CHECK_EQ(params->num_cores_per_cluster, c->chip->cores);
	CHECK_EQ(params->max_frequency_khz, c->chip->max_khz);
	CHECK_EQ(params->core_masks[0], c->chip->core_mask);
	for (int i = 1; i < DRM_ASAHI_MAX_CLUSTERS; i++)
		CHECK_EQ(params->core_masks[i], 0);
	CHECK_EQ(params->vm_start, GPU_PAGE);
	CHECK_EQ(params->vm_end, 0x11000000000);
	CHECK_EQ(params->vm_kernel_min_size, c->chip->kernel_min_size);
	CHECK_EQ(params->max_commands_per_submission, 64);
	CHECK_EQ(params->max_attachments, 16);
	CHECK_EQ(params->command_timestamp_frequency_hz, 1000000000);
}

/* The MacBook Air has one performance state less, and this one eight cores. */
TEST_OF_KIND(params, j713, TEST_SPECIAL)
{
	struct client *c = client_warm();

	CHECK_EQ(c->params.max_frequency_khz, 1470000);
	CHECK_EQ(c->params.core_masks[0], 0x3bd);
	CHECK_EQ(c->params.num_cores_per_cluster, c->chip->cores);
}

TEST(params, copies_the_smaller_size)
{
	struct client *c = client_open();
	const size_t known = sizeof(c->params);
	const size_t sizes[] = { 0, 8, 13, known - 1, known, known + 64 };
	u8 buffer[2 * sizeof(c->params)];

	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		struct drm_asahi_get_params args = { 0, 0, user_pointer(buffer), sizes[i] };
		size_t copied = sizes[i] < known ? sizes[i] : known;

		context("size %zu", sizes[i]);
		memset(buffer, FILL, sizeof(buffer));
		ACCEPT(c, GET_PARAMS, &args);
		CHECK(!memcmp(buffer, &c->params, copied));
		for (size_t at = copied; at < sizeof(buffer); at++)
			CHECK_EQ(buffer[at], FILL);
	}
}

TEST(params, refusals)
{
	struct client *c = client_open();
	struct drm_asahi_params_global params = {};
	struct drm_asahi_get_params good = { 0, 0, user_pointer(&params), sizeof(params) };

	REFUSE(c, GET_PARAMS, good, param_group, 1, EINVAL);
	REFUSE(c, GET_PARAMS, good, pad, 1, EINVAL);
	REFUSE(c, GET_PARAMS, good, pointer, BAD_POINTER, EFAULT);
	CHECK_EQ(params.chip_id, 0);
	ACCEPT(c, GET_PARAMS, &good);
}

TEST(params, time)
{
	struct client *c = client_open();
	struct drm_asahi_get_time good = {};
	u64 outer[2], inner[2], gpu[2];

	REFUSE(c, GET_TIME, good, flags, 1, EINVAL);
	REFUSE(c, GET_TIME, good, flags, BIT(63), EINVAL);

	/* It counts nanoseconds: its interval lies between two that the CPU's clock measures. */
	outer[0] = now_ns();
	gpu[0] = gpu_time(c->fd);
	inner[0] = now_ns();
	sleep_ms(20);
	inner[1] = now_ns();
	gpu[1] = gpu_time(c->fd);
	outer[1] = now_ns();
	CHECK_LE((inner[1] - inner[0]) * 99 / 100, gpu[1] - gpu[0]);
	CHECK_LE(gpu[1] - gpu[0], (outer[1] - outer[0]) * 101 / 100);
}

static unsigned long resized(unsigned long request, size_t size)
{
	return _IOC(_IOC_DIR(request), _IOC_TYPE(request), _IOC_NR(request), size);
}

TEST(params, shorter_arguments)
{
	struct client *c = client_open();
	struct drm_asahi_queue_destroy args = { .queue_id = c->queue, .pad = ~0u };

	CHECK_EQ(try_ioctl(c->fd, resized(DRM_IOCTL_ASAHI_QUEUE_DESTROY, sizeof(u32)), &args), 0);
	args.pad = 0;
	CHECK_EQ(try_ioctl(c->fd, DRM_IOCTL_ASAHI_QUEUE_DESTROY, &args), ENOENT);
}

struct longer_gem_create {
	struct drm_asahi_gem_create known;
	u64 tail[2];
};

#define LONGER_GEM_CREATE resized(DRM_IOCTL_ASAHI_GEM_CREATE, sizeof(struct longer_gem_create))

TEST(params, longer_arguments)
{
	struct longer_gem_create args = { .known.size = GPU_PAGE };

	CHECK_EQ(try_ioctl(device_open(), LONGER_GEM_CREATE, &args), 0);
	CHECK(args.known.handle);
	CHECK_EQ(args.tail[0] | args.tail[1], 0);
}

TEST(params, longer_arguments_with_a_tail)
{
	struct longer_gem_create args = { .known.size = GPU_PAGE, .tail[1] = 1 };

	expect_refusal(client_open(), LONGER_GEM_CREATE, &args, EINVAL, "size");
}

TEST(params, unknown_ioctl)
{
	u64 args = 0;

	CHECK_EQ(try_ioctl(device_open(), DRM_IOWR(DRM_COMMAND_BASE + DRM_ASAHI_SUBMIT + 1, u64),
			   &args), EINVAL);
}
