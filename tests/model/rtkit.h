/* SPDX-License-Identifier: GPL-2.0-only */
/* A coprocessor's mailbox, and the RTKit protocol that its firmware speaks on it. */
#ifndef MODEL_RTKIT_H
#define MODEL_RTKIT_H

#include "core.h"

#define RTKIT_MAILBOX_SIZE	0x4000
#define RTKIT_CRASH_BUFFER_SIZE	0x8000
#define RTKIT_EP_FIRMWARE	0x20
#define RTKIT_EP_DOORBELL	0x21
#define RTKIT_OUTBOX_SLOTS	16

/* In the order of the mailbox's interrupts. */
enum rtkit_irq {
	RTKIT_SEND_EMPTY,
	RTKIT_SEND_NOT_EMPTY,
	RTKIT_RECV_EMPTY,
	RTKIT_RECV_NOT_EMPTY,
	RTKIT_IRQS,
};

/* The host's waits during the handshake. */
enum rtkit_step {
	RTKIT_STEP_HELLO = 1,
	RTKIT_STEP_ENDPOINTS,
	RTKIT_STEP_POWER,
	RTKIT_STEP_HOST_POWER,
	RTKIT_STEP_CRASHLOG,
	RTKIT_STEP_END,
};

enum rtkit_state {
	RTKIT_OFF,
	RTKIT_STARTING,
	RTKIT_SAID_HELLO,
	RTKIT_SENT_MAP_0,
	RTKIT_SENT_MAP_1,
	RTKIT_MAPPED,
	RTKIT_ON,
};

struct rtkit;

/**
 * struct rtkit_ops - the firmware above RTKit
 * @message: takes a message for an application endpoint
 * @may_pass: says whether the firmware gets past a step of the handshake
 * @stop: the host asks the firmware to stop; returns whether it does
 */
struct rtkit_ops {
	void (*message)(struct rtkit *rtkit, unsigned int endpoint, u64 message);
	bool (*may_pass)(struct rtkit *rtkit, enum rtkit_step step);
	bool (*stop)(struct rtkit *rtkit);
};

struct rtkit_message {
	u64 data;
	unsigned int endpoint;
};

/**
 * struct rtkit - one coprocessor
 * @m: the model
 * @ops: the firmware above
 * @first_irq: the first of its RTKIT_IRQS interrupt lines
 * @crash_buffer: physical address of its crash buffer
 * @extra_endpoint: an option: a further system endpoint to wait for, or 0
 * @late_crashlog: an option: announce the crash buffer after the power state
 * @state: how far the handshake is
 * @started: the endpoints that the host has started
 * @started_at: when it started the last of them
 * @host_on: the host's power state is "on"
 * @announced: the crash buffer has been announced
 * @echoed: the host has echoed that
 * @woken: the host has asked the firmware to wake up
 * @timer: paces the handshake
 * @sending: the first half of the message that the host is sending
 * @outbox: messages for the host, oldest first
 * @outbox_count: how many
 * @received: application messages that the host has taken
 */
struct rtkit {
	struct model *m;
	const struct rtkit_ops *ops;
	unsigned int first_irq;
	u64 crash_buffer;
	u64 extra_endpoint;
	u64 late_crashlog;
	enum rtkit_state state;
	u64 started;
	u64 started_at;
	bool host_on;
	bool announced;
	bool echoed;
	bool woken;
	struct timer timer;
	u64 sending;
	struct rtkit_message outbox[RTKIT_OUTBOX_SLOTS];
	unsigned int outbox_count;
	u64 received;
};

/* The coprocessor has been set running. */
void rtkit_start(struct rtkit *rtkit);

u64 rtkit_read(struct rtkit *rtkit, u64 offset, unsigned int size);
void rtkit_write(struct rtkit *rtkit, u64 offset, unsigned int size, u64 value);

/* Sends a message, unless the very same one is still waiting for the host. */
void rtkit_notify(struct rtkit *rtkit, unsigned int endpoint, u64 data);

/* Writes a crash log and tells the host. */
void rtkit_crash(struct rtkit *rtkit, const char *why);

#endif /* MODEL_RTKIT_H */
