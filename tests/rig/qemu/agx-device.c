// SPDX-License-Identifier: GPL-2.0-only
/*
 * Connects the firmware model to QEMU's "virt" machine.
 *
 * The model is a shared library that is loaded at run time, so changing it needs no new QEMU.
 * Every call into it is made under QEMU's big lock.
 */
#include "qemu/osdep.h"

#include <dlfcn.h>

#include "cpu.h"
#include "cpregs.h"
#include "exec/address-spaces.h"
#include "hw/arm/virt.h"
#include "hw/irq.h"
#include "hw/qdev-properties.h"
#include "qapi/error.h"
#include "qemu/timer.h"
#include "system/system.h"

#include "model.h"

#define TYPE_AGX "agx"
#define AGX(object) OBJECT_CHECK(struct agx_device, object, TYPE_AGX)

/* The encoding of the outer-shareable TLBI instructions at EL1, but for op2. */
#define TLBI_OS_KEY(op2) ENCODE_AA64_CP_REG(CP_REG_ARM64_SYSREG_CP, 8, 1, 1, 0, op2)

static const unsigned int tlbi_op2[] = {
	[MODEL_TLBI_VMALLE1OS] = 0,
	[MODEL_TLBI_VAE1OS] = 1,
	[MODEL_TLBI_ASIDE1OS] = 2,
	[MODEL_TLBI_VAAE1OS] = 3,
};

struct agx_library {
	typeof(model_create) (*create);
	typeof(model_destroy) (*destroy);
	typeof(model_windows) (*windows);
	typeof(model_read) (*read);
	typeof(model_write) (*write);
	typeof(model_timer) (*timer);
	typeof(model_tlbi) (*tlbi);
};

struct agx_tlbi_hook {
	struct agx_device *agx;
	enum model_tlbi op;
};

struct agx_window {
	struct agx_device *agx;
	MemoryRegion region;
	uint64_t base;
};

struct agx_device {
	DeviceState parent;

	/* Properties */
	char *library_path;
	char *options;
	char *trace_path;
	char *report_path;

	struct agx_library library;
	struct model_machine machine;
	struct model *model;
	VirtMachineState *virt;
	MemoryRegion ram;
	QEMUTimer timer;
	Notifier exit;
	FILE *trace;
	FILE *report;
	struct agx_tlbi_hook tlbi_hooks[ARRAY_SIZE(tlbi_op2)];
};

static void *ram_pointer(MemoryRegion *ram, uint64_t pa, uint64_t size)
{
	uint64_t ram_size = memory_region_size(ram);
	uint64_t offset = pa - ram->addr;

	if (offset >= ram_size || size > ram_size - offset)
		return NULL;

	return memory_region_get_ram_ptr(ram) + offset;
}

static void *machine_ram(void *opaque, uint64_t pa, uint64_t size)
{
	struct agx_device *agx = opaque;

	return ram_pointer(&agx->ram, pa, size) ?: ram_pointer(agx->virt->parent.ram, pa, size);
}

static void machine_set_irq(void *opaque, unsigned int line, bool level)
{
	struct agx_device *agx = opaque;

	assert(line < MODEL_IRQ_LINES);
	qemu_set_irq(qdev_get_gpio_in(agx->virt->gic, MODEL_FIRST_SPI + line), level);
}

static uint64_t machine_now_ns(void *opaque)
{
	return qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
}

static void machine_set_timer(void *opaque, uint64_t deadline_ns)
{
	struct agx_device *agx = opaque;

	/* QEMU's time is signed. MODEL_NO_DEADLINE lies beyond it. */
	if (deadline_ns >= INT64_MAX)
		timer_del(&agx->timer);
	else
		timer_mod(&agx->timer, deadline_ns);
}

static void machine_trace(void *opaque, const char *json)
{
	struct agx_device *agx = opaque;

	fprintf(agx->trace, "%s\n", json);
}

static void machine_report(void *opaque, const char *line)
{
	struct agx_device *agx = opaque;

	fprintf(agx->report, "%s\n", line);
}

static void agx_timer(void *opaque)
{
	struct agx_device *agx = opaque;

	agx->library.timer(agx->model);
}

static uint64_t window_read(void *opaque, hwaddr offset, unsigned int size)
{
	struct agx_window *window = opaque;

	return window->agx->library.read(window->agx->model, window->base + offset, size);
}

static void window_write(void *opaque, hwaddr offset, uint64_t value, unsigned int size)
{
	struct agx_window *window = opaque;

	window->agx->library.write(window->agx->model, window->base + offset, size, value);
}

static const MemoryRegionOps window_ops = {
	.read = window_read,
	.write = window_write,
	.endianness = DEVICE_LITTLE_ENDIAN,
	.valid = { .min_access_size = 1, .max_access_size = 8 },
	.impl = { .min_access_size = 1, .max_access_size = 8 },
};

static void map_windows(struct agx_device *agx)
{
	const struct model_window *wanted;
	size_t count = agx->library.windows(agx->model, &wanted);

	for (size_t i = 0; i < count; i++) {
		struct agx_window *window = g_new0(struct agx_window, 1);

		window->agx = agx;
		window->base = wanted[i].base;
		memory_region_init_io(&window->region, OBJECT(agx), &window_ops, window,
				      "agx.registers", wanted[i].size);
		memory_region_add_subregion(get_system_memory(), window->base, &window->region);
	}
}

static void tlbi_write(CPUARMState *env, const ARMCPRegInfo *info, uint64_t operand)
{
	struct agx_tlbi_hook *hook = info->opaque;

	hook->agx->library.tlbi(hook->agx->model, hook->op, operand);
}

/*
 * Linux maintains the CPUs' own TLBs with the inner-shareable instructions, so the
 * outer-shareable ones can go to the model alone.
 */
static void hook_tlbi(struct agx_device *agx, enum model_tlbi op)
{
	CPUState *cpu;

	agx->tlbi_hooks[op] = (struct agx_tlbi_hook){ agx, op };

	for (unsigned int i = 0; (cpu = qemu_get_cpu(i)); i++) {
		ARMCPRegInfo *info = (ARMCPRegInfo *)get_arm_cp_reginfo(ARM_CPU(cpu)->cp_regs,
									TLBI_OS_KEY(tlbi_op2[op]));

		if (!info)
			error_setg(&error_fatal, "the CPU has no outer-shareable TLBI");

		/* QEMU takes the big lock around an I/O register's writefn. */
		info->type |= ARM_CP_IO;
		info->opaque = &agx->tlbi_hooks[op];
		info->writefn = tlbi_write;
	}
}

static void *find_symbol(void *handle, const char *name)
{
	void *symbol = dlsym(handle, name);

	if (!symbol)
		error_setg(&error_fatal, "%s", dlerror());

	return symbol;
}

static void load_library(struct agx_library *library, const char *path)
{
	void *handle = dlopen(path, RTLD_NOW);

	if (!handle)
		error_setg(&error_fatal, "%s", dlerror());

	library->create = find_symbol(handle, "model_create");
	library->destroy = find_symbol(handle, "model_destroy");
	library->windows = find_symbol(handle, "model_windows");
	library->read = find_symbol(handle, "model_read");
	library->write = find_symbol(handle, "model_write");
	library->timer = find_symbol(handle, "model_timer");
	library->tlbi = find_symbol(handle, "model_tlbi");
}

/* Whole lines reach the file at once, so they can be followed live and outlast a crash. */
static FILE *open_lines(const char *path)
{
	FILE *file = fopen(path, "w");

	if (!file)
		error_setg_file_open(&error_fatal, errno, path);

	setvbuf(file, NULL, _IOLBF, 0);
	return file;
}

static void agx_exit(Notifier *notifier, void *data)
{
	struct agx_device *agx = container_of(notifier, struct agx_device, exit);

	agx->library.destroy(agx->model);
}

static void agx_realize(DeviceState *dev, Error **errp)
{
	struct agx_device *agx = AGX(dev);

	if (!agx->library_path || !agx->options) {
		error_setg(errp, "the properties 'library' and 'options' are required");
		return;
	}

	agx->virt = VIRT_MACHINE(qdev_get_machine());
	agx->report = agx->report_path ? open_lines(agx->report_path) : stderr;
	agx->trace = agx->trace_path ? open_lines(agx->trace_path) : NULL;
	load_library(&agx->library, agx->library_path);

	memory_region_init_ram(&agx->ram, OBJECT(agx), "agx.ram", MODEL_RAM_SIZE, &error_fatal);
	memory_region_add_subregion(get_system_memory(), MODEL_RAM_BASE, &agx->ram);
	timer_init_ns(&agx->timer, QEMU_CLOCK_VIRTUAL, agx_timer, agx);

	agx->machine = (struct model_machine){
		.opaque = agx,
		.ram = machine_ram,
		.set_irq = machine_set_irq,
		.now_ns = machine_now_ns,
		.set_timer = machine_set_timer,
		.trace = agx->trace ? machine_trace : NULL,
		.report = machine_report,
	};
	agx->model = agx->library.create(&agx->machine, agx->options);
	if (!agx->model) {
		error_setg(errp, "the model refused its options");
		return;
	}

	map_windows(agx);
	for (size_t op = 0; op < ARRAY_SIZE(tlbi_op2); op++)
		hook_tlbi(agx, op);

	agx->exit.notify = agx_exit;
	qemu_add_exit_notifier(&agx->exit);
}

static const Property agx_properties[] = {
	DEFINE_PROP_STRING("library", struct agx_device, library_path),
	DEFINE_PROP_STRING("options", struct agx_device, options),
	DEFINE_PROP_STRING("trace", struct agx_device, trace_path),
	DEFINE_PROP_STRING("report", struct agx_device, report_path),
};

static void agx_class_init(ObjectClass *class, void *data)
{
	DeviceClass *device = DEVICE_CLASS(class);

	device->desc = "Apple GPU firmware model";
	device->realize = agx_realize;
	device->hotpluggable = false;
	device_class_set_props(device, agx_properties);
}

static const TypeInfo agx_types[] = {
	{
		.name = TYPE_AGX,
		.parent = TYPE_DEVICE,
		.instance_size = sizeof(struct agx_device),
		.class_init = agx_class_init,
	},
};

DEFINE_TYPES(agx_types)
