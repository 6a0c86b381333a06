/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The firmware model as a machine sees it: registers, RAM, interrupt lines and
 * a clock. QEMU's device and the model's own tests are both such machines.
 *
 * The model is single-threaded: the machine serialises all calls. Guest CPUs
 * may change RAM at any time.
 */
#ifndef MODEL_H
#define MODEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MODEL_NO_DEADLINE	UINT64_MAX

/* RAM that the machine provides. The reserved regions lie inside it. */
#define MODEL_RAM_BASE		0x10000000000ull
#define MODEL_RAM_SIZE		0x80000000ull

/*
 * The model's interrupt line n is the GIC's SPI MODEL_FIRST_SPI + n, level
 * high. The device tree that the model prints says the same.
 */
#define MODEL_FIRST_SPI		200
#define MODEL_IRQ_LINES		8

/*
 * The control window, through which guest tests steer the model. It is no part
 * of the GPU and is not in the device tree. Write a NUL-terminated command to
 * TEXT, write 1 to EXECUTE, then read STATUS (0, or a positive errno) and the
 * NUL-terminated reply in TEXT. EXECUTE and STATUS are 32 bits wide.
 */
#define MODEL_CONTROL_BASE	0x3f0000000ull
#define MODEL_CONTROL_SIZE	0x4000
#define MODEL_CONTROL_EXECUTE	0x0
#define MODEL_CONTROL_STATUS	0x4
#define MODEL_CONTROL_TEXT	0x100

struct model;

enum model_tlbi {
	MODEL_TLBI_VMALLE1OS,
	MODEL_TLBI_ASIDE1OS,
	MODEL_TLBI_VAE1OS,
	MODEL_TLBI_VAAE1OS,
};

/**
 * struct model_machine - what the model needs from its surroundings
 * @opaque: first argument of every callback
 * @ram: host pointer to @size bytes at @pa, valid for good, or NULL if not RAM
 * @set_irq: drives one of the model's interrupt lines
 * @now_ns: the guest's clock, equal to its architectural counter in ns
 * @set_timer: asks for one model_timer() call, replacing any earlier request
 * @trace: takes one JSON object of the record, without a newline; may be NULL
 * @report: takes one line for a person, for each violation or refused option
 */
struct model_machine {
	void *opaque;
	void *(*ram)(void *opaque, uint64_t pa, uint64_t size);
	void (*set_irq)(void *opaque, unsigned int line, bool level);
	uint64_t (*now_ns)(void *opaque);
	void (*set_timer)(void *opaque, uint64_t deadline_ns);
	void (*trace)(void *opaque, const char *json);
	void (*report)(void *opaque, const char *line);
};

struct model_window {
	uint64_t base;
	uint64_t size;
};

/*
 * @options is a space-separated list of KEY=VALUE, soc= among them. Returns
 * NULL, after a report, if one is unknown or malformed. RAM must be usable.
 */
struct model *model_create(const struct model_machine *machine, const char *options);
void model_destroy(struct model *model);

/* The register windows to route to the model, the control window included. */
size_t model_windows(const struct model *model, const struct model_window **windows);

uint64_t model_read(struct model *model, uint64_t pa, unsigned int size);
void model_write(struct model *model, uint64_t pa, unsigned int size, uint64_t value);
void model_timer(struct model *model);
void model_tlbi(struct model *model, enum model_tlbi op, uint64_t operand);

/*
 * Runs one command of the control window and returns 0 or a positive errno:
 *
 *	set KEY=VALUE...	change options, or trigger an injection
 *	get NAME		one counter, in decimal
 *	counters		every counter, as NAME=VALUE lines
 */
int model_command(struct model *model, const char *command, char *reply, size_t reply_size);

#endif /* MODEL_H */
