// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Clients
 *
 * The handles of one open file. A lookup takes a reference under the table's
 * lock, so an ioctl is safe from another thread that destroys the handle.
 *
 * Closing never waits for the GPU. Jobs that were submitted still run, since
 * another process may be waiting for them, unless their own was killed.
 */

#include <linux/sched.h>

#include "fw/agx_timestamps.h"
#include "sched/agx_queue.h"
#include "sched/agx_sched_vm.h"
#include "sched/agx_usage.h"
#include "uapi/agx_client.h"

/* For each kind. Mesa has one VM, and a queue and a timestamp buffer per context. */
#define AGX_MAX_HANDLES	16384

int agx_client_init(struct agx_client *client, struct agx_scheduler *scheduler,
		    struct agx_validator *validator)
{
	client->usage = agx_usage_create();
	if (!client->usage)
		return -ENOMEM;

	client->scheduler = scheduler;
	client->validator = validator;
	xa_init_flags(&client->vms, XA_FLAGS_ALLOC1 | XA_FLAGS_ACCOUNT);
	xa_init_flags(&client->queues, XA_FLAGS_ALLOC1 | XA_FLAGS_ACCOUNT);
	xa_init_flags(&client->timestamps, XA_FLAGS_ALLOC1 | XA_FLAGS_ACCOUNT);

	return 0;
}

void agx_client_fini(struct agx_client *client)
{
	bool killed = current->flags & PF_SIGNALED;
	unsigned long id;
	void *object;

	xa_for_each(&client->queues, id, object)
		agx_queue_close(object, killed);
	xa_for_each(&client->timestamps, id, object)
		agx_timestamps_put(object);
	xa_for_each(&client->vms, id, object)
		agx_sched_vm_close(object);

	xa_destroy(&client->queues);
	xa_destroy(&client->timestamps);
	xa_destroy(&client->vms);
	agx_usage_put(client->usage);
}

/* Bytes that the driver holds for the client's VMs. */
u64 agx_client_driver_memory(struct agx_client *client)
{
	unsigned long id;
	u64 bytes = 0;
	void *entry;

	xa_for_each(&client->vms, id, entry) {
		struct agx_sched_vm *vm __free(agx_sched_vm_put) = agx_client_get_vm(client, id);

		if (vm)
			bytes += agx_sched_vm_memory(vm);
	}

	return bytes;
}

/* On success the handle has the caller's reference, and another thread may drop it at once. */
int agx_client_add_handle(struct drm_file *file, struct xarray *handles, void *object, u32 *id)
{
	int err = xa_alloc(handles, id, object, XA_LIMIT(1, AGX_MAX_HANDLES), GFP_KERNEL);

	if (err == -EBUSY)
		return agx_refuse(file, -ENOSPC, "the file has %d such handles already",
				  AGX_MAX_HANDLES);

	return err;
}

/* These return a new reference, or NULL. */

struct agx_sched_vm *agx_client_get_vm(struct agx_client *client, u32 id)
{
	struct agx_sched_vm *vm;

	guard(spinlock)(&client->vms.xa_lock);
	vm = xa_load(&client->vms, id);

	return vm ? agx_sched_vm_get(vm) : NULL;
}

struct agx_queue *agx_client_get_queue(struct agx_client *client, u32 id)
{
	struct agx_queue *queue;

	guard(spinlock)(&client->queues.xa_lock);
	queue = xa_load(&client->queues, id);

	return queue ? agx_queue_get(queue) : NULL;
}

struct agx_timestamps *agx_client_get_timestamps(struct agx_client *client, u32 id)
{
	struct agx_timestamps *timestamps;

	guard(spinlock)(&client->timestamps.xa_lock);
	timestamps = xa_load(&client->timestamps, id);

	return timestamps ? agx_timestamps_get(timestamps) : NULL;
}
