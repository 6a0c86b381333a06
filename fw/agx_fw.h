/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_FW_H
#define AGX_FW_H

#include <linux/atomic.h>
#include <linux/completion.h>
#include <linux/mutex.h>
#include <linux/sizes.h>

#include "fw/agx_command.h"
#include "fw/agx_reclaim.h"
#include "fw/agx_timestamps.h"
#include "fw/agx_tvb_geometry.h"

struct agx_backend;
struct agx_fault;
struct agx_mmu;
struct agx_space;
struct agx_vm;

/* Why the firmware can no longer be used. Only a reboot brings it back. */
enum agx_failure {
	AGX_FAILURE_NONE,
	AGX_FAILURE_START,
	AGX_FAILURE_CRASH,
	AGX_FAILURE_HALT,
	AGX_FAILURE_HANG,
	AGX_FAILURE_PROTOCOL,
	AGX_FAILURE_SHUTDOWN,
	AGX_FAILURE_EXHAUSTED,
};

/**
 * struct agx_fw_tvb - a Tiled Vertex Buffer as a back end sees it, embedded in its own structure
 * @space: where its blocks are mapped
 * @owner: for the layer that has the blocks
 */
struct agx_fw_tvb {
	struct agx_space *space;
	void *owner;
};

/**
 * struct agx_fw_vm - a VM as a back end sees it, embedded likewise
 * @fw: the device
 * @vm: the address space, which outlives this structure
 * @tvb: its own TVB, or NULL if the back end lends it one
 * @upstream: it may be upstream Mesa's, which only the firmware model can run
 * @owner: for the layer that receives the events
 */
struct agx_fw_vm {
	struct agx_fw *fw;
	struct agx_vm *vm;
	struct agx_fw_tvb *tvb;
	bool upstream;
	void *owner;
};

/**
 * struct agx_fw_queue - a queue as a back end sees it, embedded likewise
 * @vm: where its commands run
 * @priority: &enum drm_asahi_priority
 * @format: of its commands
 */
struct agx_fw_queue {
	struct agx_fw_vm *vm;
	u32 priority;
	struct agx_stream_format format;
};

/**
 * struct agx_fw_events - how the firmware's news travels upward
 * @finished: a command's results are in memory, or it has an error. Called
 *	once, in any context including the hard interrupt.
 * @retired: the firmware has let go of a finished command and of all it named.
 *	Called under &agx_fw.lock.
 * @attention: &agx_backend.service has work to do, or the device has failed.
 *	Called in any context.
 * @halted: the firmware has halted, and nothing has been done about it yet. @fault is NULL
 *	if the registers were not read, and @culprit if no command is to blame. Called under
 *	&agx_fw.lock. Unless the device fails next, it has recovered.
 * @tvb_grow: the firmware wants more than the @blocks that it has of this TVB.
 *	Returns how many are mapped for it now; @blocks refuses. Called under
 *	&agx_fw.lock, and only while the TVB has an unretired render.
 * @tvb_create: maps the initial blocks of a TVB that the back end will lend to one
 *	VM after another, and that never shrinks. May reclaim.
 * @tvb_lend: such a TVB, with no render, passes to @vm, or to none if that is NULL.
 *	Called under &agx_fw.lock.
 */
struct agx_fw_events {
	void (*finished)(struct agx_command *command);
	void (*retired)(struct agx_command *command);
	void (*attention)(void *listener);
	void (*halted)(void *listener, const struct agx_fault *fault,
		       const struct agx_command *culprit);
	u32 (*tvb_grow)(void *listener, struct agx_fw_tvb *tvb, u32 blocks);
	int (*tvb_create)(void *listener, struct agx_fw_tvb *tvb);
	void (*tvb_lend)(struct agx_fw_tvb *tvb, struct agx_fw_vm *vm);
};

#define AGX_CRASH_LOG_MAX_SIZE	SZ_64K

/**
 * struct agx_crash_log - what a crashed firmware left
 * @claimed: set by the first crash, if there are several coprocessors
 * @saved: completed when the rest is set, which it is only once
 * @bytes: a copy, or NULL if there was no memory for one
 * @size: of the copy
 */
struct agx_crash_log {
	atomic_t claimed;
	struct completion saved;
	void *bytes;
	size_t size;
};

/**
 * struct agx_fw - the firmware of one GPU, embedded in its back end's structure
 * @backend: the chip's operations
 * @dev: the platform device
 * @mmu: its MMU
 * @events: set before the firmware is started
 * @listener: argument of the events that have one
 * @params: what user space is told
 * @tvb: TVB geometry
 * @queue_depth: commands of one queue that the firmware can hold at best
 * @timestamps: where user timestamp buffers are mapped
 * @reclaim: frees idle pools under memory pressure
 * @lock: covers publishing, retiring and all that is lent to jobs. Fences wait
 *	for its holder, so it is never held across memory reclaim.
 * @failure: the first &enum agx_failure
 * @crash_log: for the device coredump
 */
struct agx_fw {
	const struct agx_backend *backend;
	struct device *dev;
	struct agx_mmu *mmu;
	const struct agx_fw_events *events;
	void *listener;
	struct drm_asahi_params_global params;
	struct agx_tvb_geometry tvb;
	unsigned int queue_depth;
	struct agx_timestamp_window timestamps;
	struct agx_reclaim reclaim;
	struct mutex lock; /* the device's main lock */
	atomic_t failure;
	struct agx_crash_log crash_log;
};

void agx_fw_init(struct agx_fw *fw, const struct agx_backend *backend, struct device *dev,
		 struct agx_mmu *mmu);
bool agx_fw_fail(struct agx_fw *fw, enum agx_failure failure);
void agx_fw_crashed(struct agx_fw *fw, const void *log, size_t size);
const char *agx_failure_name(enum agx_failure failure);

static inline enum agx_failure agx_fw_failure(const struct agx_fw *fw)
{
	return atomic_read(&fw->failure);
}

#endif /* AGX_FW_H */
