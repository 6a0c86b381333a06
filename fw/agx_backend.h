/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_BACKEND_H
#define AGX_BACKEND_H

#include "fw/agx_fw.h"
#include "mmu/agx_mmu.h"

struct agx_snapshot;
struct agx_vm_layout;
struct platform_device;
struct seq_file;

/**
 * enum agx_activity - how soon the firmware must be looked at again
 * @AGX_IDLE: not before something is published
 * @AGX_RUNNING: an interrupt is due, but could be lost
 * @AGX_SETTLING: something is about to happen that raises no interrupt
 * @AGX_STARTING: the same, in preparations that are bounded without the watchdog
 */
enum agx_activity {
	AGX_IDLE,
	AGX_RUNNING,
	AGX_SETTLING,
	AGX_STARTING,
};

/**
 * struct agx_backend - all that differs between chips
 *
 * A command is reserved in the ioctl, which obtains all its memory. Its job
 * then acquires slots, and the command is published, finishes and retires; or
 * it is unreserved instead of being published. Operations named _locked run
 * under &agx_fw.lock, where they cannot wait for the GPU or for reclaim.
 *
 * @name: the chip, as its owner knows it
 * @verified: the back end has been seen to work on hardware
 * @mmu_traits: for its MMU
 * @create: checks the device tree and builds all that the firmware needs to
 *	start. Touches no register.
 * @power_up: the register accesses after which probe may still give up
 * @start: starts the firmware, which is possible once per boot
 * @stop: stops it, for shutdown
 * @vm_layout: fills in the ranges that a VM reserves, or says what is wrong with
 *	the kernel range that user space asks for
 * @vm_create: obtains no GPU memory yet
 * @vm_destroy: after the VM's queues
 * @vm_memory_locked: bytes that it holds for the VM, the blocks of its own TVB aside
 * @check_bind: optional; says why the VM may not map this address, or returns NULL
 * @queue_create: obtains no GPU memory yet
 * @queue_destroy: after all its commands have retired; never waits for the GPU
 * @check: says why a well-formed command cannot run, or returns NULL
 * @reserve: obtains a command's memory. -ENOSPC if its VM has no room for it.
 * @unreserve_locked: undoes that for a command that will not be published
 * @acquire_locked: optional; takes every slot that commands of @kinds, a mask of
 *	&enum agx_command_kind, need; or takes none, and returns -EBUSY if they
 *	will come free and another error if not
 * @release_locked: gives them back, after the commands have retired
 * @publish_locked: hands the first of @count commands to the firmware, as one
 *	batch, and returns how many. The rest may go once others have retired; an
 *	error means that they never can.
 * @service_locked: answers the firmware, and reports what has finished and retired
 * @longest_wait_locked: optional, for firmware that can lose a command and go on with
 *	others; in jiffies, the longest that any has been next on its firmware queue
 * @find_hung_locked: the command likeliest to be holding the GPU up, or NULL
 * @show_stats_locked: prints "name: value" lines
 * @snapshot_locked: describes the firmware, its rings and its works, from memory alone
 * @tvb_block_address: where the block with this index belongs
 * @tvb_prepare: makes the page tables of all the blocks of a VM's own TVB
 * @tvb_withdraw_locked: makes the firmware forget such a TVB, which has no
 *	reserved render, so that its blocks can be freed
 */
struct agx_backend {
	const char *name;
	bool verified;
	struct agx_mmu_traits mmu_traits;

	struct agx_fw *(*create)(struct platform_device *pdev, struct agx_mmu *mmu);
	int (*power_up)(struct agx_fw *fw);
	int (*start)(struct agx_fw *fw);
	void (*stop)(struct agx_fw *fw);

	const char *(*vm_layout)(struct agx_fw *fw, struct agx_vm_layout *layout);
	struct agx_fw_vm *(*vm_create)(struct agx_fw *fw, struct agx_vm *vm);
	void (*vm_destroy)(struct agx_fw_vm *vm);
	u64 (*vm_memory_locked)(struct agx_fw_vm *vm);
	const char *(*check_bind)(struct agx_fw_vm *vm, u64 address);

	struct agx_fw_queue *(*queue_create)(struct agx_fw_vm *vm, u32 priority, u64 shader_base);
	void (*queue_destroy)(struct agx_fw_queue *queue);

	const char *(*check)(struct agx_fw_queue *queue, const struct agx_command *command);
	int (*reserve)(struct agx_fw_queue *queue, struct agx_command *command);
	void (*unreserve_locked)(struct agx_fw_queue *queue, struct agx_command *command);
	int (*acquire_locked)(struct agx_fw_queue *queue, unsigned long kinds);
	void (*release_locked)(struct agx_fw_queue *queue, unsigned long kinds);
	int (*publish_locked)(struct agx_fw_queue *queue, struct agx_command *commands,
			      unsigned int count);
	enum agx_activity (*service_locked)(struct agx_fw *fw);
	unsigned long (*longest_wait_locked)(struct agx_fw *fw);
	const struct agx_command *(*find_hung_locked)(struct agx_fw *fw);
	void (*show_stats_locked)(struct agx_fw *fw, struct seq_file *seq);
	void (*snapshot_locked)(struct agx_fw *fw, struct agx_snapshot *snapshot);

	u64 (*tvb_block_address)(struct agx_fw_tvb *tvb, u32 index);
	int (*tvb_prepare)(struct agx_fw_tvb *tvb);
	void (*tvb_withdraw_locked)(struct agx_fw_tvb *tvb);
};

extern const struct agx_backend agx_g16_backend;
extern const struct agx_backend agx_g17_backend;

#endif /* AGX_BACKEND_H */
