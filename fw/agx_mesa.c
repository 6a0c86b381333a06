// SPDX-License-Identifier: GPL-2.0-only

#include <linux/dev_printk.h>

#include "fw/abi/agx_abi_work.h"
#include "fw/agx_backend.h"
#include "fw/agx_mesa.h"

#define AGX_UPSTREAM_USC_BASE	0x1100000000ULL

/* Tells the user, once, why all programs render in software. */
void agx_refuse_upstream_mesa(struct agx_fw *fw)
{
	dev_notice_once(fw->dev,
			"refusing upstream Mesa, which cannot drive an %s and will fall back to software rendering. This GPU needs the Mesa fork with support for it (GravityLinux/mesa). allow_upstream_mesa=1 is for the firmware model only\n",
			fw->backend->name);
}

/* Says what is wrong with it, or returns NULL. */
const char *agx_check_shader_base(const struct agx_fw_vm *vm, u64 shader_base)
{
	if (shader_base == AGX_USC_BASE || (shader_base == AGX_UPSTREAM_USC_BASE && vm->upstream))
		return NULL;

	return "usc_exec_base must be 0x10000000000 on this chip";
}

void agx_fw_queue_init(struct agx_fw_queue *queue, struct agx_fw_vm *vm, u32 priority,
		       u64 shader_base)
{
	queue->vm = vm;
	queue->priority = priority;
	queue->format = (struct agx_stream_format){
		.dialect = shader_base == AGX_USC_BASE ? AGX_DIALECT_APPLE9 : AGX_DIALECT_G13,
		.shader_base = shader_base,
		.render_base = AGX_RENDER_WINDOW,
	};
}
