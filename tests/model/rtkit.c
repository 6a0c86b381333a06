// SPDX-License-Identifier: GPL-2.0-only
/* The mailbox and RTKit. The firmware takes each message as it is sent, so the inbox is empty. */
#include "rtkit.h"
#include "uat.h"

#define SEND_STATUS		0x110
#define RECV_STATUS		0x114
#define SEND_DATA		0x800
#define SEND_ENDPOINT		0x808
#define RECV_DATA		0x830
#define RECV_ENDPOINT		0x838
#define STATUS_EMPTY		BIT(17)

#define EP_MANAGEMENT		0
#define EP_CRASHLOG		1
#define EP_LIMIT		64
#define APP_ENDPOINTS		(BIT(RTKIT_EP_FIRMWARE) | BIT(RTKIT_EP_DOORBELL))

#define TYPE_SHIFT		52
#define MESSAGE(type, fields)	((u64)(type) << TYPE_SHIFT | (fields))

enum management_type {
	HELLO = 1,
	HELLO_REPLY = 2,
	START_ENDPOINT = 5,
	SET_ASC_POWER = 6,
	ASC_POWER_IS = 7,
	ENDPOINT_MAP = 8,
	HOST_POWER = 0xb,
};

#define CRASHLOG_BUFFER		1
#define VERSION_12		(12 << 16 | 12)
#define MAP_BLOCK_1_LAST	(BIT(32) | BIT(51))
#define MAP_REPLY_MORE		BIT(0)
#define START_FLAG		BIT(1)

#define POWER_SLEEP		0x01
#define POWER_QUIESCED		0x10
#define POWER_ON		0x20
#define POWER_INIT		0x220

#define STEP_NS			(200 * NS_PER_US)

static void update_irqs(struct rtkit *rtkit)
{
	struct model_machine *machine = &rtkit->m->machine;

	machine->set_irq(machine->opaque, rtkit->first_irq + RTKIT_RECV_NOT_EMPTY,
			 rtkit->outbox_count);
}

static void trace_message(struct rtkit *rtkit, const char *to, unsigned int endpoint, u64 data)
{
	trace(rtkit->m, "message",
	      "\"instance\":%u,\"to\":\"%s\",\"endpoint\":%u,\"data\":\"%#lx\"",
	      rtkit->first_irq / RTKIT_IRQS, to, endpoint, data);
}

static void send(struct rtkit *rtkit, unsigned int endpoint, u64 data)
{
	if (rtkit->outbox_count == RTKIT_OUTBOX_SLOTS) {
		violation(rtkit->m, "mailbox-full", "the host has left %u messages unread",
			  rtkit->outbox_count);
		return;
	}
	trace_message(rtkit, "host", endpoint, data);
	rtkit->outbox[rtkit->outbox_count++] = (struct rtkit_message){ data, endpoint };
	update_irqs(rtkit);
}

void rtkit_notify(struct rtkit *rtkit, unsigned int endpoint, u64 data)
{
	for (unsigned int i = 0; i < rtkit->outbox_count; i++)
		if (rtkit->outbox[i].endpoint == endpoint && rtkit->outbox[i].data == data)
			return;
	send(rtkit, endpoint, data);
}

static u64 crash_buffer_message(const struct rtkit *rtkit)
{
	return MESSAGE(CRASHLOG_BUFFER,
		       (u64)(RTKIT_CRASH_BUFFER_SIZE >> 12) << 44 | rtkit->crash_buffer);
}

static u64 system_endpoints(const struct rtkit *rtkit)
{
	return BIT(EP_MANAGEMENT) | BIT(EP_CRASHLOG) | BIT(rtkit->extra_endpoint);
}

static void announce_crash_buffer(struct rtkit *rtkit)
{
	if (rtkit->announced || !rtkit->ops->may_pass(rtkit, RTKIT_STEP_CRASHLOG))
		return;
	rtkit->announced = true;
	send(rtkit, EP_CRASHLOG, crash_buffer_message(rtkit));
}

/* The firmware reports that it is on once its system endpoints have been started. */
static void try_power_on(struct rtkit *rtkit)
{
	if (rtkit->state != RTKIT_MAPPED || system_endpoints(rtkit) & ~rtkit->started ||
	    !rtkit->ops->may_pass(rtkit, RTKIT_STEP_POWER))
		return;
	rtkit->state = RTKIT_ON;
	send(rtkit, EP_MANAGEMENT, MESSAGE(ASC_POWER_IS, POWER_ON));
	timer_start(rtkit->m, &rtkit->timer, 25 * STEP_NS);
}

static void step_expired(struct timer *timer)
{
	struct rtkit *rtkit = container_of(timer, struct rtkit, timer);

	if (rtkit->state == RTKIT_ON) {
		announce_crash_buffer(rtkit);
	} else if (rtkit->ops->may_pass(rtkit, RTKIT_STEP_HELLO)) {
		rtkit->state = RTKIT_SAID_HELLO;
		send(rtkit, EP_MANAGEMENT, MESSAGE(HELLO, VERSION_12));
	}
}

void rtkit_start(struct rtkit *rtkit)
{
	rtkit->state = RTKIT_STARTING;
	rtkit->started = BIT(EP_MANAGEMENT);
	rtkit->timer.expired = step_expired;
	timer_start(rtkit->m, &rtkit->timer, STEP_NS);
}

static bool take_reply(struct rtkit *rtkit, u64 message)
{
	if (rtkit->state == RTKIT_SAID_HELLO && message == MESSAGE(HELLO_REPLY, VERSION_12)) {
		if (!rtkit->ops->may_pass(rtkit, RTKIT_STEP_ENDPOINTS))
			return true;
		send(rtkit, EP_MANAGEMENT, MESSAGE(ENDPOINT_MAP, system_endpoints(rtkit)));
	} else if (rtkit->state == RTKIT_SENT_MAP_0 &&
		   message == MESSAGE(ENDPOINT_MAP, MAP_REPLY_MORE)) {
		send(rtkit, EP_MANAGEMENT,
		     MESSAGE(ENDPOINT_MAP, MAP_BLOCK_1_LAST | APP_ENDPOINTS >> 32));
	} else if (rtkit->state != RTKIT_SENT_MAP_1 ||
		   message != MESSAGE(ENDPOINT_MAP, MAP_BLOCK_1_LAST)) {
		return false;
	}

	rtkit->state++;
	try_power_on(rtkit);
	return true;
}

static bool start_endpoint(struct rtkit *rtkit, u64 message)
{
	u64 endpoint = bits(message, 39, 32);
	u64 offered = rtkit->state < RTKIT_SENT_MAP_0 ? 0 : system_endpoints(rtkit);

	if (rtkit->host_on)
		offered |= APP_ENDPOINTS;
	if (endpoint >= EP_LIMIT || !(offered & BIT(endpoint)) ||
	    message != MESSAGE(START_ENDPOINT, endpoint << 32 | START_FLAG))
		return false;

	rtkit->started |= BIT(endpoint);
	rtkit->started_at = rtkit->m->now;
	if (endpoint == EP_CRASHLOG && !rtkit->late_crashlog)
		announce_crash_buffer(rtkit);
	try_power_on(rtkit);
	return true;
}

static bool set_power(struct rtkit *rtkit, u64 message)
{
	bool on = rtkit->state == RTKIT_ON;

	if (message == MESSAGE(SET_ASC_POWER, POWER_INIT)) {
		rtkit->woken = true;
		if (on)
			send(rtkit, EP_MANAGEMENT, MESSAGE(ASC_POWER_IS, POWER_ON));
	} else if (on && message == MESSAGE(SET_ASC_POWER, POWER_SLEEP) && !rtkit->host_on) {
		if (rtkit->ops->stop(rtkit))
			send(rtkit, EP_MANAGEMENT, MESSAGE(ASC_POWER_IS, POWER_SLEEP));
	} else if (on && message == MESSAGE(HOST_POWER, POWER_ON)) {
		rtkit->host_on = rtkit->ops->may_pass(rtkit, RTKIT_STEP_HOST_POWER);
		if (rtkit->host_on)
			send(rtkit, EP_MANAGEMENT, message);
	} else if (on && message == MESSAGE(HOST_POWER, POWER_QUIESCED)) {
		rtkit->host_on = false;
		send(rtkit, EP_MANAGEMENT, message);
	} else {
		return false;
	}
	return true;
}

static void receive(struct rtkit *rtkit, unsigned int endpoint, u64 message)
{
	struct model *m = rtkit->m;

	trace_message(rtkit, "firmware", endpoint, message);
	if (m->dead)
		return;

	if (endpoint >= EP_LIMIT || !(rtkit->started & BIT(endpoint)) ||
	    (endpoint >= RTKIT_EP_FIRMWARE && !rtkit->host_on)) {
		violation(m, "rtkit-endpoint", "message %#lx for endpoint %#x, which is %s",
			  message, endpoint, "not started, or the host's power state is not on");
	} else if (endpoint >= RTKIT_EP_FIRMWARE) {
		rtkit->ops->message(rtkit, endpoint, message);
	} else if (endpoint != EP_MANAGEMENT) {
		if (endpoint == EP_CRASHLOG && message == crash_buffer_message(rtkit))
			rtkit->echoed = true;
		else
			violation(m, "rtkit-buffer",
				  "message %#lx on endpoint %u; only an echo of %#lx on endpoint 1 is allowed",
				  message, endpoint, crash_buffer_message(rtkit));
	} else if (!take_reply(rtkit, message) && !start_endpoint(rtkit, message) &&
		   !set_power(rtkit, message)) {
		violation(m, "rtkit-protocol",
			  "management message %#lx is unknown or out of turn at step %u of the handshake",
			  message, rtkit->state);
	}
}

static u64 pop(struct rtkit *rtkit)
{
	unsigned int endpoint = rtkit->outbox[0].endpoint;

	rtkit->received += endpoint >= RTKIT_EP_FIRMWARE;
	memmove(rtkit->outbox, rtkit->outbox + 1, --rtkit->outbox_count * sizeof(*rtkit->outbox));
	update_irqs(rtkit);
	return endpoint;
}

u64 rtkit_read(struct rtkit *rtkit, u64 offset, unsigned int size)
{
	if (offset == SEND_STATUS && size == 4)
		return STATUS_EMPTY;
	if (offset == RECV_STATUS && size == 4)
		return rtkit->outbox_count ? 0 : STATUS_EMPTY;
	if (offset == RECV_DATA && size == 8 && rtkit->outbox_count)
		return rtkit->outbox[0].data;
	if (offset == RECV_ENDPOINT && size == 8 && rtkit->outbox_count)
		return pop(rtkit);
	violation(rtkit->m, "mailbox-access",
		  "%u-byte read of mailbox+%#lx with %u messages waiting", size, offset,
		  rtkit->outbox_count);
	return 0;
}

void rtkit_write(struct rtkit *rtkit, u64 offset, unsigned int size, u64 value)
{
	if (offset == SEND_DATA && size == 8)
		rtkit->sending = value;
	else if (offset == SEND_ENDPOINT && size == 8)
		receive(rtkit, bits(value, 7, 0), rtkit->sending);
	else
		violation(rtkit->m, "mailbox-access", "%u-byte write to mailbox+%#lx", size,
			  offset);
}

#define LOG_HEADER_SIZE		0x20
#define SECTION_HEADER_SIZE	0x10
#define LOG_TEXT_SIZE		0x100

static u32 fourcc(const char *name)
{
	return __builtin_bswap32(get_le(name, 4));
}

/* Starts a section at *@end, and returns where its @size bytes of content go. */
static u8 *add_section(u8 **end, const char *name, size_t size)
{
	u8 *header = *end;

	put_le(header, 4, fourcc(name));
	put_le(header + 12, 4, SECTION_HEADER_SIZE + size);
	*end += SECTION_HEADER_SIZE + size;
	return header + SECTION_HEADER_SIZE;
}

void rtkit_crash(struct rtkit *rtkit, const char *why)
{
	u8 log[4 * LOG_TEXT_SIZE] = {};
	u8 *end = log + LOG_HEADER_SIZE;

	/* Without a crash buffer the host learns of it only by waiting in vain. */
	if (!rtkit->announced)
		return;

	snprintf((char *)add_section(&end, "Cver", LOG_TEXT_SIZE) + 16, LOG_TEXT_SIZE - 16,
		 "agx firmware model");
	snprintf((char *)add_section(&end, "Cstr", LOG_TEXT_SIZE) + 4, LOG_TEXT_SIZE - 4,
		 "%s", why);
	put_le(add_section(&end, "Ctim", 8), 8, rtkit->m->now);
	add_section(&end, "CLHE", LOG_HEADER_SIZE - SECTION_HEADER_SIZE);
	put_le(log, 4, fourcc("CLHE"));
	put_le(log + 8, 4, end - log);

	phys_write(rtkit->m, rtkit->crash_buffer, log, end - log);
	send(rtkit, EP_CRASHLOG, crash_buffer_message(rtkit));
}
