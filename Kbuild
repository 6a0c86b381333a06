# SPDX-License-Identifier: GPL-2.0-only

# Say what the kernel lacks before the compiler does. "make clean" has no configuration to check.
ifdef CONFIG_CC_VERSION_TEXT
agx-obstacle := $(shell $(src)/packaging/check-kernel $(objtree))
$(if $(agx-obstacle),$(error $(agx-obstacle)))
endif

subdir-ccflags-y += -I$(src)
CFLAGS_drm/agx_probe.o = -DAGX_VERSION='$(shell sed -n s/^PACKAGE_VERSION=//p $(src)/dkms.conf)'

obj-m += agx.o

agx-y += \
	drm/agx_coredump.o \
	drm/agx_debugfs.o \
	drm/agx_describe.o \
	drm/agx_fdinfo.o \
	drm/agx_file.o \
	drm/agx_probe.o \
	drm/agx_sleep.o

agx-y += \
	uapi/agx_client.o \
	uapi/agx_finding.o \
	uapi/agx_grammar.o \
	uapi/agx_inspection.o \
	uapi/agx_ioctl.o \
	uapi/agx_ioctl_gem.o \
	uapi/agx_ioctl_queue.o \
	uapi/agx_ioctl_vm.o \
	uapi/agx_parser.o \
	uapi/agx_render_check.o \
	uapi/agx_syncs.o \
	uapi/agx_validator.o \
	uapi/agx_validator_trace.o \
	uapi/agx_walker.o

agx-y += \
	sched/agx_fairness.o \
	sched/agx_incident.o \
	sched/agx_job.o \
	sched/agx_job_trace.o \
	sched/agx_queue.o \
	sched/agx_sched_vm.o \
	sched/agx_scheduler.o \
	sched/agx_watchdog.o

agx-y += \
	tvb/agx_tvb.o \
	tvb/agx_tvb_blocks.o \
	tvb/agx_tvb_lent.o \
	tvb/agx_tvb_params.o \
	tvb/agx_tvb_policy.o \
	tvb/agx_tvb_reclaim.o \
	tvb/agx_tvb_trace.o

agx-y += \
	fw/agx_channel.o \
	fw/agx_f32.o \
	fw/agx_fw.o \
	fw/agx_geometry.o \
	fw/agx_history.o \
	fw/agx_link.o \
	fw/agx_mesa.o \
	fw/agx_node.o \
	fw/agx_object_enc.o \
	fw/agx_pass_enc.o \
	fw/agx_props.o \
	fw/agx_reclaim.o \
	fw/agx_scratch.o \
	fw/agx_snapshot.o \
	fw/agx_stock.o \
	fw/agx_timestamps.o \
	fw/agx_work_enc.o

agx-y += \
	fw/g16/agx_g16.o \
	fw/g16/agx_g16_boot.o \
	fw/g16/agx_g16_boot_mem.o \
	fw/g16/agx_g16_channel.o \
	fw/g16/agx_g16_compute_enc.o \
	fw/g16/agx_g16_events.o \
	fw/g16/agx_g16_fault.o \
	fw/g16/agx_g16_fragment_enc.o \
	fw/g16/agx_g16_image.o \
	fw/g16/agx_g16_initdata.o \
	fw/g16/agx_g16_initdata_hw.o \
	fw/g16/agx_g16_initdata_power.o \
	fw/g16/agx_g16_lanes.o \
	fw/g16/agx_g16_operands.o \
	fw/g16/agx_g16_order.o \
	fw/g16/agx_g16_params.o \
	fw/g16/agx_g16_platform.o \
	fw/g16/agx_g16_pool_enc.o \
	fw/g16/agx_g16_publish.o \
	fw/g16/agx_g16_queue.o \
	fw/g16/agx_g16_queue_enc.o \
	fw/g16/agx_g16_recovery.o \
	fw/g16/agx_g16_render_enc.o \
	fw/g16/agx_g16_rules.o \
	fw/g16/agx_g16_snapshot.o \
	fw/g16/agx_g16_tiler.o \
	fw/g16/agx_g16_tuning.o \
	fw/g16/agx_g16_tvb_enc.o \
	fw/g16/agx_g16_vertex_enc.o \
	fw/g16/agx_g16_vm.o \
	fw/g16/agx_g16_work.o \
	fw/g16/agx_g16_work_enc.o

agx-y += \
	fw/g17/agx_g17.o \
	fw/g17/agx_g17_boot.o \
	fw/g17/agx_g17_channel.o \
	fw/g17/agx_g17_chip.o \
	fw/g17/agx_g17_compute.o \
	fw/g17/agx_g17_compute_enc.o \
	fw/g17/agx_g17_events.o \
	fw/g17/agx_g17_feed.o \
	fw/g17/agx_g17_geometry.o \
	fw/g17/agx_g17_image.o \
	fw/g17/agx_g17_initdata.o \
	fw/g17/agx_g17_lane.o \
	fw/g17/agx_g17_lane_map.o \
	fw/g17/agx_g17_lending.o \
	fw/g17/agx_g17_memory.o \
	fw/g17/agx_g17_opening.o \
	fw/g17/agx_g17_operands.o \
	fw/g17/agx_g17_platform.o \
	fw/g17/agx_g17_primer.o \
	fw/g17/agx_g17_queue.o \
	fw/g17/agx_g17_queue_enc.o \
	fw/g17/agx_g17_render.o \
	fw/g17/agx_g17_render_enc.o \
	fw/g17/agx_g17_render_lane.o \
	fw/g17/agx_g17_snapshot.o \
	fw/g17/agx_g17_tiler.o \
	fw/g17/agx_g17_tvb_enc.o \
	fw/g17/agx_g17_vm.o \
	fw/g17/agx_g17_work.o

agx-y += \
	mmu/agx_bind.o \
	mmu/agx_cache.o \
	mmu/agx_context.o \
	mmu/agx_gate.o \
	mmu/agx_gem.o \
	mmu/agx_lender.o \
	mmu/agx_mapping.o \
	mmu/agx_mmu.o \
	mmu/agx_overlay.o \
	mmu/agx_pages.o \
	mmu/agx_pgtable.o \
	mmu/agx_reader.o \
	mmu/agx_region.o \
	mmu/agx_space.o \
	mmu/agx_tlb.o \
	mmu/agx_view.o \
	mmu/agx_vm.o

ifneq ($(CONFIG_KUNIT),)
obj-m += kunit/
endif
