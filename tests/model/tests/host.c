// SPDX-License-Identifier: GPL-2.0-only
/* The machine: RAM, a clock, and the mailbox interrupt with its handler. */
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "host.h"

#define MAILBOX_LINES		4
#define RECV_NOT_EMPTY_LINE	3
#define FIRST_FREE_PAGE		(MODEL_RAM_BASE + 0x4000000)
#define EVENT_COMPLETION	1
#define QUIET_NS		(10 * NS_PER_MS)
#define SETTLE_LIMIT_NS		(200 * NS_PER_MS)

static void *ram(void *opaque, u64 pa, u64 size)
{
	u64 offset = pa - MODEL_RAM_BASE;

	if (offset >= MODEL_RAM_SIZE || size > MODEL_RAM_SIZE - offset)
		return NULL;
	return host_physical(opaque, pa);
}

static void set_irq(void *opaque, unsigned int line, bool level)
{
	struct host *h = opaque;

	if (line % MAILBOX_LINES == RECV_NOT_EMPTY_LINE)
		h->irq[line / MAILBOX_LINES] = level;
}

static u64 now_ns(void *opaque)
{
	const struct host *h = opaque;

	return h->now;
}

static void set_timer(void *opaque, u64 deadline)
{
	struct host *h = opaque;

	h->deadline = deadline;
}

static void count_line(void *opaque, const char *json)
{
	struct host *h = opaque;
	char start[64];

	if (!h->trace_type)
		return;
	snprintf(start, sizeof(start), "{\"type\":\"%s\",", h->trace_type);
	h->traced += !strncmp(json, start, strlen(start));
}

static void report(void *opaque, const char *line)
{
	struct host *h = opaque;

	if (h->rule_count < HOST_MAX_RULES)
		snprintf(h->rules[h->rule_count], sizeof(h->rules[0]), "%s", line);
	h->rule_count++;
}

static void keep_event(struct host *h, u64 va)
{
	if (host_load(h, SPACE_FW, va, 4) == EVENT_COMPLETION)
		h->completions++;
	else if (EXPECT(h->event_count < HOST_MAX_EVENTS))
		host_read(h, SPACE_FW, va, h->events[h->event_count++], G16_RECORD_SIZE);
}

void host_discard(struct host *h, u64 state)
{
	host_store(h, SPACE_FW, state, 4, host_load(h, SPACE_FW, state + 0x20, 4));
}

bool host_drain_events(struct host *h, u64 state, u64 ring)
{
	u32 write = host_load(h, SPACE_FW, state + 0x20, 4);

	if (write >= 256)
		return false;
	for (u32 i = host_load(h, SPACE_FW, state, 4); i != write; i = (i + 1) % 256)
		keep_event(h, ring + G16_RECORD_SIZE * i);
	host_discard(h, state);
	return true;
}

static void drain(struct host *h, unsigned int instance, u64 message)
{
	if (!host_drain_events(h, G16_S + 0x3f1c0, G16_S + 0x3f440))
		return;
	for (int log = 0; log < 9; log++)
		host_discard(h, G16_S + 0x3f200 + 0x30 * log);
	host_discard(h, G16_S + 0x3f3c0);
	host_discard(h, G16_S + 0x3f400);
}

void host_free(struct host *h)
{
	model_destroy(h->model);
	munmap(h->ram, MODEL_RAM_SIZE);
	free(h);
}

struct host *host_create(const char *options)
{
	struct host *h = model_alloc(sizeof(*h));
	const struct model_machine machine = {
		h, ram, set_irq, now_ns, set_timer, count_line, report,
	};

	h->now = NS_PER_S;
	h->deadline = MODEL_NO_DEADLINE;
	h->next_page = FIRST_FREE_PAGE;
	h->mailboxes[0] = G16_MAILBOX;
	h->context_table = G16_TTBS;
	h->look = drain;
	h->roots[SPACE_FW] = G16_PAGETABLES;
	h->settings = (struct g16_settings){ PROFILE_DEFAULT, .idle_enable = 1, .fault_control = 3,
					     .die_limit = G16_DIE_LIMIT, .random = 0x5eed };
	g16_board_init(&h->board, BOARD_J773G, TREE_GOOD);
	h->ram = mmap(NULL, MODEL_RAM_SIZE, PROT_READ | PROT_WRITE,
		      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	if (h->ram == MAP_FAILED)
		abort();
	h->model = model_create(&machine, options);
	if (h->model)
		return h;
	host_free(h);
	return NULL;
}

void host_finish(struct host *h, const char *rule)
{
	char start[64], reply[8];
	bool as_expected;

	model_command(h->model, "audit", reply, sizeof(reply));
	snprintf(start, sizeof(start), "violation: %s: ", rule ?: "");
	as_expected = rule ? !strncmp(h->rules[0], start, strlen(start)) : !h->rule_count;
	if (!as_expected)
		tap_fail(__FILE__, __LINE__, "expected %s, got %u violations",
			 rule ?: "no violation", h->rule_count);
	for (unsigned int i = 0; !as_expected && i < MIN(h->rule_count, HOST_MAX_RULES); i++)
		printf("# %s\n", h->rules[i]);
	host_free(h);
}

/* The handshake takes management messages one at a time. */
static void take_messages(struct host *h, unsigned int instance)
{
	while (h->irq[instance] && !h->rtkit_message) {
		u64 message = model_read(h->model, h->mailboxes[instance] + 0x830, 8);
		u64 endpoint = model_read(h->model, h->mailboxes[instance] + 0x838, 8);

		if (endpoint == 0) {
			h->rtkit_message = message;
		} else if (endpoint == 1) {
			h->crashed = h->crash_buffer;
			h->crash_buffer = message;
		} else {
			h->interrupts++;
			if (!h->no_drain)
				h->look(h, instance, message);
		}
	}
}

static void take_interrupt(struct host *h)
{
	for (unsigned int instance = 0; instance < HOST_MAILBOXES; instance++)
		take_messages(h, instance);
}

void host_run(struct host *h, u64 ns)
{
	u64 end = h->now + ns;

	take_interrupt(h);
	while (h->deadline <= end) {
		h->now = MAX(h->now, h->deadline);
		h->deadline = MODEL_NO_DEADLINE;
		model_timer(h->model);
		take_interrupt(h);
	}
	h->now = end;
}

void host_settle(struct host *h)
{
	u64 end = h->now + SETTLE_LIMIT_NS;

	host_run(h, 0);
	while (h->deadline <= h->now + QUIET_NS && h->now < end)
		host_run(h, h->deadline - h->now);
}

void host_set(struct host *h, const char *format, ...)
{
	char command[256] = "set ", reply[256];
	size_t start = strlen(command);
	va_list args;

	va_start(args, format);
	vsnprintf(command + start, sizeof(command) - start, format, args);
	va_end(args);
	if (model_command(h->model, command, reply, sizeof(reply)))
		tap_fail(__FILE__, __LINE__, "%s", reply);
}

u64 host_get(struct host *h, const char *counter)
{
	char command[64], reply[128];

	snprintf(command, sizeof(command), "get %s", counter);
	if (model_command(h->model, command, reply, sizeof(reply)))
		tap_fail(__FILE__, __LINE__, "%s", reply);
	return strtoull(reply, NULL, 10);
}

u32 host_read_sgx(struct host *h, u64 offset)
{
	return model_read(h->model, G16_SGX + offset, 4);
}

void host_write_sgx(struct host *h, u64 offset, u32 value)
{
	model_write(h->model, G16_SGX + offset, 4, value);
}

void host_send(struct host *h, unsigned int endpoint, u64 message)
{
	model_write(h->model, h->mailboxes[h->instance] + 0x800, 8, message);
	model_write(h->model, h->mailboxes[h->instance] + 0x808, 8, endpoint);
}

bool host_take_event(struct host *h, u8 record[G16_RECORD_SIZE])
{
	if (!h->event_count)
		return false;
	memcpy(record, h->events[0], G16_RECORD_SIZE);
	memmove(h->events[0], h->events[1], --h->event_count * sizeof(h->events[0]));
	return true;
}
