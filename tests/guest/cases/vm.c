// SPDX-License-Identifier: GPL-2.0-only
/* VM_CREATE, VM_DESTROY, QUEUE_CREATE and QUEUE_DESTROY. */
#include "test.h"

static void refuse_kernel_range(struct client *c, const char *why, u64 start, u64 end)
{
	struct drm_asahi_vm_create args = { .kernel_start = start, .kernel_end = end };

	context("%s", why);
	expect_refusal(c, DRM_IOCTL_ASAHI_VM_CREATE, &args, EINVAL, "kernel_start|kernel_end");
}

TEST(vm, create_refusals)
{
	struct client *c = client_open();
	u64 size = c->params.vm_kernel_min_size, end = c->params.vm_end;
	struct drm_asahi_vm_create good = { VA_SHADOW, VA_SHADOW + size, 0, 0 };

	REFUSE(c, VM_CREATE, good, pad, 1, EINVAL);
	refuse_kernel_range(c, "unaligned start", VA_SHADOW - 0x1000, VA_SHADOW + size);
	refuse_kernel_range(c, "unaligned end", VA_SHADOW, VA_SHADOW + size + 0x1000);
	refuse_kernel_range(c, "too small", VA_SHADOW, VA_SHADOW + size - GPU_PAGE);
	refuse_kernel_range(c, "empty", VA_SHADOW, VA_SHADOW);
	refuse_kernel_range(c, "backwards", VA_SHADOW + size, VA_SHADOW);
	refuse_kernel_range(c, "below vm_start", 0, size);
	refuse_kernel_range(c, "beyond vm_end", end - size, end + GPU_PAGE);
	for (size_t i = 0; i < c->chip->reserved_count; i++) {
		struct range reserved = c->chip->reserved[i];

		refuse_kernel_range(c, "ends in a reserved range",
				    reserved.start + GPU_PAGE - size, reserved.start + GPU_PAGE);
		refuse_kernel_range(c, "starts in a reserved range",
				    reserved.end - GPU_PAGE, reserved.end - GPU_PAGE + size);
	}
	ACCEPT(c, VM_CREATE, &good);
}

TEST_IF(vm, upstream_mesa_is_turned_away, RENDERS_IN_KERNEL_RANGE)
{
	struct client *c = client_open();

	refuse_kernel_range(c, "the top 32 GiB", c->params.vm_end - 32 * SZ_1G, c->params.vm_end);
}

/* Where both have the same kernel range, upstream's heap is what tells it apart. */
TEST_IF(vm, upstream_mesa_is_turned_away_by_its_heap, LENT_LANES)
{
	struct client *c = client_open();
	struct bo bo = bo_create(c, GPU_PAGE, 0);
	struct drm_asahi_gem_bind_op fixed = { BIND_RO, bo.handle, 0, GPU_PAGE, VA_ZERO_PAGE };
	struct drm_asahi_vm_bind args;

	c->vm = vm_create(c->fd, c->chip->kernel);
	bo_bind(c, &bo, VA_SHADERS - GPU_PAGE, BIND_RW);
	args = bind_args(c, &fixed, 1);
	expect_refusal(c, DRM_IOCTL_ASAHI_VM_BIND, &args, EINVAL, "addr");
}

TEST(vm, ids_belong_to_the_file)
{
	struct client *c = client_open(), *other = client_open();
	struct drm_asahi_vm_destroy second = { .vm_id = vm_create(c->fd, c->chip->kernel) };

	CHECK_EQ(c->vm, 1);
	CHECK(second.vm_id && second.vm_id != c->vm);
	expect_refusal(other, DRM_IOCTL_ASAHI_VM_DESTROY, &second, ENOENT, "vm_id");
	ACCEPT(c, VM_DESTROY, &second);
}

TEST(vm, destroy_refusals)
{
	struct client *c = client_open();
	struct drm_asahi_vm_destroy good = { .vm_id = c->vm };

	REFUSE(c, VM_DESTROY, good, pad, 1, EINVAL);
	REFUSE(c, VM_DESTROY, good, vm_id, 0, ENOENT);
	REFUSE(c, VM_DESTROY, good, vm_id, UNKNOWN_ID, ENOENT);
	gpu_enter(c);
	ACCEPT(c, VM_DESTROY, &good);
	REFUSE(c, VM_DESTROY, good, vm_id, c->vm, ENOENT);
}

TEST(vm, kernel_range_outside_the_render_window)
{
	struct range kernel = { VA_SHADOW, VA_SHADOW + 2 * SZ_1G };
	struct client *c = client_with_kernel_range(device_open(), kernel);
	struct counter renders = counter_start("renders");
	int log;

	gpu_enter(c);
	if (!chip_has(RENDERS_IN_KERNEL_RANGE)) {
		CHECK_EQ(run(c, command_create(c, RENDER)), 0);
		CHECK_EQ(counted(renders), 1);
		return;
	}

	log = debug_open();
	CHECK_EQ(run(c, command_create(c, RENDER)), EINVAL);
	debug_expect(log, "kernel_start|kernel");
	CHECK_EQ(counted(renders), 0);
	gpu_enter(c);
}

TEST(vm, larger_kernel_range_renders)
{
	struct client *c = client_open();
	struct range kernel = c->chip->kernel;

	/* An odd number of pages, though the tiler's memory needs twice a page's alignment. */
	kernel.start -= SZ_1G + GPU_PAGE;
	c = client_with_kernel_range(c->fd, kernel);
	model_set("tvb_demand=400");
	CHECK_EQ(run(c, command_create(c, RENDER)), 0);
}

TEST(queue, create_refusals)
{
	struct client *c = client_open();
	struct drm_asahi_queue_create good = { .vm_id = c->vm, .usc_exec_base = VA_SHADERS };

	REFUSE(c, QUEUE_CREATE, good, flags, 1, EINVAL);
	REFUSE(c, QUEUE_CREATE, good, vm_id, 0, ENOENT);
	REFUSE(c, QUEUE_CREATE, good, vm_id, UNKNOWN_ID, ENOENT);
	REFUSE(c, QUEUE_CREATE, good, priority, DRM_ASAHI_PRIORITY_HIGH, EINVAL);
	REFUSE(c, QUEUE_CREATE, good, priority, DRM_ASAHI_PRIORITY_REALTIME, EINVAL);
	REFUSE(c, QUEUE_CREATE, good, priority, ~0u, EINVAL);
	REFUSE(c, QUEUE_CREATE, good, usc_exec_base, 0, EINVAL);
	REFUSE(c, QUEUE_CREATE, good, usc_exec_base, 0x1100000000, EINVAL);
	ACCEPT(c, QUEUE_CREATE, &good);
	CHECK(good.queue_id && good.queue_id != c->queue);
}

TEST(queue, destroy_refusals)
{
	struct client *c = client_open();
	struct drm_asahi_queue_destroy good = { .queue_id = c->queue };
	struct job job = {};

	REFUSE(c, QUEUE_DESTROY, good, pad, 1, EINVAL);
	REFUSE(c, QUEUE_DESTROY, good, queue_id, 0, ENOENT);
	REFUSE(c, QUEUE_DESTROY, good, queue_id, UNKNOWN_ID, ENOENT);
	gpu_enter(c);
	ACCEPT(c, QUEUE_DESTROY, &good);
	REFUSE(c, QUEUE_DESTROY, good, queue_id, c->queue, ENOENT);

	job_add_serial(&job, command_create(c, COMPUTE));
	REFUSE(c, SUBMIT, job_args(&job, 0), queue_id, c->queue, ENOENT);
}

TEST_IF(queue, priorities_reach_the_firmware, PRIORITIES)
{
	struct client *c = client_open();

	for (unsigned int priority = 0; priority <= DRM_ASAHI_PRIORITY_MEDIUM; priority++) {
		c->queue = queue_create(c, priority);
		for (enum kind kind = 0; kind < KINDS; kind++) {
			struct counter own = counter_start(priority_counter(priority));
			struct counter other = counter_start(priority_counter(!priority));

			context("priority %u, kind %u", priority, kind);
			CHECK_EQ(run(c, command_create(c, kind)), 0);
			CHECK(counted(own));
			CHECK_EQ(counted(other), 0);
		}
	}
}
