/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A machine for the model, with just enough of a correct driver on it. A test
 * makes a mistake by changing memory between two of these calls.
 *
 * Time passes only in host_run() and host_settle(), which also take interrupts.
 */
#ifndef MODEL_TESTS_HOST_H
#define MODEL_TESTS_HOST_H

#include "g16/initdata.h"
#include "tap.h"

#define HOST_MAX_EVENTS		64
#define HOST_MAX_RULES		16
#define HOST_MAILBOXES		2

/**
 * struct host - the machine and its driver
 * @model: the model
 * @now: the clock
 * @deadline: when the model wants its timer
 * @irq: each mailbox's receive interrupt is raised
 * @mailboxes: where they are
 * @instance: the mailbox that host_send() uses
 * @context_table: where that is
 * @look: takes an application message from @instance
 * @driver: for @look
 * @ram: MODEL_RAM_SIZE bytes
 * @next_page: the next free physical page
 * @roots: each space's root table, or 0
 * @like_reference: the handshake starts the crash log early and echoes its message
 * @no_tlbi: changes to the page tables are not followed by invalidations
 * @no_drain: interrupts are taken, but the rings are left alone
 * @rtkit_message: the latest message on endpoint 0
 * @crash_buffer: the latest message that named a crash buffer
 * @crashed: the firmware has reported a crash
 * @interrupts: how many times the firmware has said "look at the rings"
 * @completions: the completion events drained
 * @events: the other events drained and not yet taken, oldest first
 * @event_count: how many
 * @rules: the first violations, as reported
 * @rule_count: how many violations there have been
 * @traced: lines of the record so far, if @trace_type is theirs
 * @trace_type: the type of line to count, or NULL
 * @queues: how many have been made
 * @board: what the device tree says
 * @settings: what the driver puts in the init data
 */
struct host {
	struct model *model;
	u64 now;
	u64 deadline;
	bool irq[HOST_MAILBOXES];
	u64 mailboxes[HOST_MAILBOXES];
	unsigned int instance;
	u64 context_table;
	void (*look)(struct host *h, unsigned int instance, u64 message);
	void *driver;
	u8 *ram;
	u64 next_page;
	u64 roots[CONTEXTS + 1];
	bool like_reference;
	bool no_tlbi;
	bool no_drain;
	u64 rtkit_message;
	u64 crash_buffer;
	bool crashed;
	u64 interrupts;
	u64 completions;
	u8 events[HOST_MAX_EVENTS][G16_RECORD_SIZE];
	unsigned int event_count;
	char rules[HOST_MAX_RULES][400];
	unsigned int rule_count;
	u64 traced;
	const char *trace_type;
	unsigned int queues;
	struct g16_board board;
	struct g16_settings settings;
};

/* host.c: the machine. */

/* A cold machine, set up for an M4; or NULL if the options are refused. */
struct host *host_create(const char *options);

/*
 * Audits the model, frees everything, and fails the test unless the first
 * violation broke @rule. With NULL there must have been none.
 */
void host_finish(struct host *h, const char *rule);

/* Frees everything, whatever has happened. */
void host_free(struct host *h);

void host_run(struct host *h, u64 ns);

/* Runs until nothing is due for 10 ms, but for at most 200 ms. */
void host_settle(struct host *h);

/* "set" and "get"; a refusal fails the test. */
__printf(2, 3) void host_set(struct host *h, const char *format, ...);
u64 host_get(struct host *h, const char *counter);

u32 host_read_sgx(struct host *h, u64 offset);
void host_write_sgx(struct host *h, u64 offset, u32 value);
void host_send(struct host *h, unsigned int endpoint, u64 message);

/* Keeps the records of the ring at @ring, and empties it. False if its index is out of range. */
bool host_drain_events(struct host *h, u64 state, u64 ring);

/* Empties a ring that the firmware writes. */
void host_discard(struct host *h, u64 state);

/* Takes the oldest event that is not a completion. */
bool host_take_event(struct host *h, u8 record[G16_RECORD_SIZE]);

/* host_mmu.c: memory. A space is a context or SPACE_FW. Ranges are whole pages. */

void *host_physical(struct host *h, u64 pa);
u64 host_alloc_pages(struct host *h, u64 size);

/* Puts a new, empty tree into a context. */
void host_bind_context(struct host *h, unsigned int context);

/* Maps new zeroed pages, which are contiguous; returns their physical address. */
u64 host_map(struct host *h, unsigned int space, u64 va, u64 size, enum mem_class class);

/* These replace whatever is mapped there. */
void host_map_pa(struct host *h, unsigned int space, u64 va, u64 pa, u64 size,
		 enum mem_class class);
void host_unmap(struct host *h, unsigned int space, u64 va, u64 size);

/* The same pages with another class. */
void host_reclass(struct host *h, unsigned int space, u64 va, u64 size, enum mem_class class);

/* The leaf entry itself. Tables are made as needed. */
u64 *host_leaf(struct host *h, unsigned int space, u64 va);

/* These abort on an unmapped address. */
u64 host_pa(struct host *h, unsigned int space, u64 va);
void host_read(struct host *h, unsigned int space, u64 va, void *to, u64 size);
void host_write(struct host *h, unsigned int space, u64 va, const void *from, u64 size);
void host_zero(struct host *h, unsigned int space, u64 va, u64 size);
u64 host_load(struct host *h, unsigned int space, u64 va, size_t size);
void host_store(struct host *h, unsigned int space, u64 va, size_t size, u64 value);

/* host_boot.c: start-up. */

/* RTKit's handshake with a coprocessor that has just been set running, and its endpoints. */
bool host_handshake(struct host *h);

enum host_step {
	HOST_POWER,		/* the domain, three registers and the handoff page */
	HOST_HANDSHAKE,		/* RUN and RTKit */
	HOST_BUILD,		/* maps and writes the init data; resets the cursors */
	HOST_INIT,		/* sends the init message and waits */
	HOST_WRITE_RECORDS,
	HOST_PREPARE_OPENING,	/* publishes them, and writes what they need */
	HOST_OPEN,		/* sleeps, rings and waits */
	HOST_WRITE_BARRIER,
	HOST_PREPARE_BARRIER,	/* publishes it */
	HOST_BARRIER,		/* rings and waits */
	HOST_STEPS,
};

/* Takes the steps @first to @last. False as soon as one waits in vain. */
bool host_steps(struct host *h, enum host_step first, enum host_step last);

/*
 * A machine that is ready, with no event left. Besides the init data it has the
 * pages for pools' descriptors and use counts, empty_buf and compute statistics.
 */
struct host *host_boot(const char *options);

/* host_queue.c: queues. */

struct host_lane {
	u64 info;
	u64 pointers;
	u64 fw_stamp;
	u64 ring;
	unsigned int event_slot;
	u32 write;		/* the index after the items appended */
	u32 published;		/* the index after those announced */
	bool announced;
	u32 next_stamp;		/* whoever builds a work takes these two, and steps them */
	u64 ordinal;
};

struct host_queue {
	unsigned int priority;
	u64 base;
	u64 job_list;
	u64 context;
	struct host_lane lanes[G16_ENGINES];
};

/* Queue n of a host is at 0xfffffc2300000000 + n * 0x24000, with event slots from 32 + 3 * n. */
void host_queue_init(struct host *h, struct host_queue *q, unsigned int priority);

/* Writes the queue's memory afresh, as for reuse after host_queue_destroy(). */
void host_queue_reset(struct host *h, struct host_queue *q);
void host_queue_destroy(struct host *h, struct host_queue *q);

void host_append(struct host *h, struct host_queue *q, enum g16_engine engine, u64 item);

/* Writes a barrier at @va, on @producer's stamp, for the work with @own_value and @uuid. */
void host_write_barrier(struct host *h, u64 va, const struct host_lane *producer, u32 value,
			u32 own_value, u32 uuid, u32 kind);

/* Announces all that was appended, in the right order, and rings. No time passes. */
void host_publish(struct host *h, struct host_queue *q);

/* Its parts. The first stores the write index, fills a slot and returns the slot's address. */
u64 host_fill_slot(struct host *h, struct host_queue *q, enum g16_engine engine);
void host_move_tail(struct host *h, struct host_queue *q, enum g16_engine engine);
void host_ring(struct host *h, struct host_queue *q, enum g16_engine engine);

/* Publishes a control record and rings. No time passes. */
void host_control(struct host *h, const u8 record[G16_CONTROL_SIZE]);

/* Answers a halt, through phases 2 and 0. False if the firmware does not go along. */
bool host_recover(struct host *h);

#endif /* MODEL_TESTS_HOST_H */
