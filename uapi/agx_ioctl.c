// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: The Asahi UAPI
 *
 * Every ioctl copies its input once and checks the copy, and does all that can
 * fail before it changes anything. Bad input gets an errno and, with
 * drm.debug=0x2, a message that names the field.
 */

#include <linux/math64.h>
#include <linux/nospec.h>
#include <linux/uaccess.h>

#include <asm/arch_timer.h>

#include "fw/agx_fw.h"
#include "sched/agx_scheduler.h"
#include "uapi/agx_client.h"
#include "uapi/agx_ioctl.h"

static int agx_ioctl_get_params(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct agx_fw *fw = to_agx_client(file)->scheduler->fw;
	struct drm_asahi_get_params *args = data;

	if (args->param_group)
		return agx_refuse(file, -EINVAL, "param_group %u is unknown", args->param_group);
	if (args->pad)
		return agx_refuse(file, -EINVAL, "pad is not 0");

	/* This is what makes a new client fall back to software rendering. */
	if (agx_fw_failure(fw))
		return agx_refuse(file, -ENODEV, "%s", agx_failure_name(agx_fw_failure(fw)));

	/* Some clients have a longer structure, and expect its tail to be left alone. */
	if (copy_to_user(u64_to_user_ptr(args->pointer), &fw->params,
			 min(args->size, sizeof(fw->params))))
		return agx_refuse(file, -EFAULT, "pointer cannot be written to");

	return 0;
}

static int agx_ioctl_get_time(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct drm_asahi_get_time *args = data;

	if (args->flags)
		return agx_refuse(file, -EINVAL, "flags %#llx are unknown", args->flags);

	/* The firmware takes its timestamps from the CPU's physical counter. */
	args->gpu_timestamp = mul_u64_u32_div(__arch_counter_get_cntpct(), NSEC_PER_SEC,
					      arch_timer_get_cntfrq());

	return 0;
}

const struct drm_ioctl_desc agx_ioctls[AGX_IOCTL_COUNT] = {
	DRM_IOCTL_DEF_DRV(ASAHI_GET_PARAMS, agx_ioctl_get_params, DRM_RENDER_ALLOW),
	DRM_IOCTL_DEF_DRV(ASAHI_GET_TIME, agx_ioctl_get_time, DRM_RENDER_ALLOW),
	DRM_IOCTL_DEF_DRV(ASAHI_VM_CREATE, agx_ioctl_vm_create, DRM_RENDER_ALLOW),
	DRM_IOCTL_DEF_DRV(ASAHI_VM_DESTROY, agx_ioctl_vm_destroy, DRM_RENDER_ALLOW),
	DRM_IOCTL_DEF_DRV(ASAHI_VM_BIND, agx_ioctl_vm_bind, DRM_RENDER_ALLOW),
	DRM_IOCTL_DEF_DRV(ASAHI_GEM_CREATE, agx_ioctl_gem_create, DRM_RENDER_ALLOW),
	DRM_IOCTL_DEF_DRV(ASAHI_GEM_MMAP_OFFSET, agx_ioctl_gem_mmap_offset, DRM_RENDER_ALLOW),
	DRM_IOCTL_DEF_DRV(ASAHI_GEM_BIND_OBJECT, agx_ioctl_gem_bind_object, DRM_RENDER_ALLOW),
	DRM_IOCTL_DEF_DRV(ASAHI_QUEUE_CREATE, agx_ioctl_queue_create, DRM_RENDER_ALLOW),
	DRM_IOCTL_DEF_DRV(ASAHI_QUEUE_DESTROY, agx_ioctl_queue_destroy, DRM_RENDER_ALLOW),
	DRM_IOCTL_DEF_DRV(ASAHI_SUBMIT, agx_ioctl_submit, DRM_RENDER_ALLOW),
};

/* The UAPI promises to refuse fields that it does not know, which drm_ioctl() would ignore. */
long agx_ioctl(struct file *filp, unsigned int cmd, unsigned long arg)
{
	unsigned int index = DRM_IOCTL_NR(cmd) - DRM_COMMAND_BASE;
	struct drm_file *file = filp->private_data;
	size_t known;
	int zeroed;

	if (DRM_IOCTL_TYPE(cmd) != DRM_IOCTL_BASE || index >= AGX_IOCTL_COUNT || !(cmd & IOC_IN))
		return drm_ioctl(filp, cmd, arg);

	known = _IOC_SIZE(agx_ioctls[array_index_nospec(index, AGX_IOCTL_COUNT)].cmd);
	if (_IOC_SIZE(cmd) > known) {
		zeroed = check_zeroed_user((void __user *)arg + known, _IOC_SIZE(cmd) - known);
		if (zeroed <= 0)
			return agx_refuse(file, zeroed ?: -EINVAL,
					  "size %u has fields after the first %zu bytes, which must be 0",
					  _IOC_SIZE(cmd), known);
	}

	return drm_ioctl(filp, cmd, arg);
}
