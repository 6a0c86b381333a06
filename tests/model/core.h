/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What every part of the model uses: violations, the record, options, counters,
 * timers and seeded randomness.
 */
#ifndef MODEL_CORE_H
#define MODEL_CORE_H

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <sys/queue.h>

#include "model.h"

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;

#define ARRAY_SIZE(a)		(sizeof(a) / sizeof((a)[0]))
#define BIT(n)			(1ull << (n))
#define container_of(p, type, member) ((type *)((char *)(p) - offsetof(type, member)))
#define __printf(a, b)		__attribute__((__format__(printf, a, b)))

/* TAILQ_ENTRY() under a name that checkpatch takes for a declaration. */
#define DECLARE_LINK		TAILQ_ENTRY

#define NS_PER_US		1000ull
#define NS_PER_MS		1000000ull
#define NS_PER_S		1000000000ull

/* Bits @high to @low of @value. */
static inline u64 bits(u64 value, unsigned int high, unsigned int low)
{
	return (value >> low) & (~0ull >> (63 - (high - low)));
}

/* Little-endian and unaligned; @size is 1 to 8. */
static inline u64 get_le(const void *from, size_t size)
{
	u64 value = 0;

	while (size--)
		value = value << 8 | ((const u8 *)from)[size];
	return value;
}

static inline void put_le(void *to, size_t size, u64 value)
{
	for (size_t i = 0; i < size; i++)
		((u8 *)to)[i] = value >> 8 * i;
}

/* Zeroed memory. Ends the process if there is none. */
void *model_alloc(size_t size);

/* Reports, counts and records a broken rule. The firmware carries on. */
__printf(3, 4) void violation(struct model *m, const char *rule, const char *format, ...);

/* The same, after which the firmware crashes. Says nothing if it is dead already. */
__printf(3, 4) void fatal(struct model *m, const char *rule, const char *format, ...);

/* Kills the firmware and tells the host, without blaming it. */
void model_crash(struct model *m, const char *why);

/* @format gives further JSON members, as in "\"slot\":%u". */
__printf(3, 4) void trace(struct model *m, const char *type, const char *format, ...);

/* The same, with @bytes in the member "hex". */
__printf(5, 6) void trace_hex(struct model *m, const char *type, const void *bytes, size_t size,
			      const char *format, ...);

void print_hex(FILE *out, const u8 *bytes, size_t size);

u64 model_random(struct model *m);

/**
 * struct option - one key of model_create() and of the "set" command
 * @name: the key; NULL ends a table
 * @offset: of its u64 in the owner
 * @initial: the value until it is set
 * @max: the highest number accepted
 * @choices: if not NULL, the words accepted, NULL last; the value is an index
 * @boot_only: refused by the "set" command
 * @changed: if not NULL, called after the "set" command has stored a value
 */
struct option {
	const char *name;
	size_t offset;
	u64 initial;
	u64 max;
	const char *const *choices;
	bool boot_only;
	void (*changed)(void *owner);
};

#define CHOICES(...)	((const char *const []){ __VA_ARGS__, NULL })

/**
 * struct counter - one name of the "get" and "counters" commands
 * @name: the name; NULL ends a table
 * @offset: of its u64 in the owner
 * @compute: if not NULL, gives the value instead
 */
struct counter {
	const char *name;
	size_t offset;
	u64 (*compute)(void *owner);
};

void model_add_options(struct model *m, const struct option *table, void *owner);
void model_add_counters(struct model *m, const struct counter *table, void *owner);

/* Timers die with the firmware, unless they are @immortal. */
struct timer {
	void (*expired)(struct timer *timer);
	bool immortal;
	bool armed;
	u64 deadline;
	DECLARE_LINK(timer) link;
};

TAILQ_HEAD(timer_list, timer);

/* Arms or moves a timer. It never expires within this call. */
void timer_start(struct model *m, struct timer *timer, u64 delay_ns);
void timer_stop(struct model *m, struct timer *timer);

/**
 * struct chip - one kind of GPU with its firmware
 * @soc: its value of the option "soc"
 * @windows: its register windows, and the control window
 * @window_count: how many
 * @create: allocates the state that the other operations get; adds options and counters
 * @reset: sets the machine up, once the options are known
 * @destroy: frees the state
 * @read: a register read
 * @write: a register write
 * @crash: tells the host that the firmware has died
 * @audit: checks what no access would notice; a change under way gets until the next call
 * @command: a command that is not common to all chips; returns 0 or a negative errno
 * @print_tree: prints the device-tree fragment
 */
struct chip {
	const char *soc;
	const struct model_window *windows;
	size_t window_count;
	void *(*create)(struct model *m);
	void (*reset)(void *state);
	void (*destroy)(void *state);
	u64 (*read)(void *state, u64 pa, unsigned int size);
	void (*write)(void *state, u64 pa, unsigned int size, u64 value);
	void (*crash)(void *state, const char *why);
	void (*audit)(void *state);
	int (*command)(void *state, const char *verb, const char *argument, FILE *reply);
	void (*print_tree)(void *state, FILE *out);
};

#define MODEL_MAX_TABLES	24

struct owned_table {
	const void *table;
	void *owner;
};

/**
 * struct model - the part of the model that is the same for every chip
 * @machine: its surroundings
 * @chip: which GPU it is
 * @state: the chip's own state
 * @uat: the MMU
 * @now: the guest's clock when the machine called in
 * @dead: the firmware has crashed or stopped, and touches no memory
 * @soc: the option "soc"
 * @upstream_layout: the option "layout"
 * @seed: the option "seed", and the state of model_random()
 * @violations: how many rules were broken
 * @timers: the armed ones, soonest first
 * @requested_deadline: what the machine was last asked for
 * @audit_timer: paces the search for changes that no access would notice
 * @options: the tables of options
 * @counters: the tables of counters
 * @control_status: the control window's status
 * @control_text: the control window's text
 */
struct model {
	struct model_machine machine;
	const struct chip *chip;
	void *state;
	struct uat *uat;
	u64 now;
	bool dead;
	u64 soc;
	u64 upstream_layout;
	u64 seed;
	u64 violations;
	struct timer_list timers;
	u64 requested_deadline;
	struct timer audit_timer;
	struct owned_table options[MODEL_MAX_TABLES];
	struct owned_table counters[MODEL_MAX_TABLES];
	u32 control_status;
	char control_text[MODEL_CONTROL_SIZE - MODEL_CONTROL_TEXT];
};

#endif /* MODEL_CORE_H */
