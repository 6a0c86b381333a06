/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_LINK_H
#define AGX_LINK_H

#include <linux/completion.h>
#include <linux/types.h>

struct agx_region;
struct apple_rtkit;
struct device;

/* The GPU firmware's two RTKit application endpoints. */
#define AGX_ENDPOINT_FIRMWARE	0x20	/* init data in, notifications out */
#define AGX_ENDPOINT_DOORBELL	0x21

/**
 * enum agx_handshake - how the RTKit handshake is led
 * @AGX_HANDSHAKE_WAKE: send a wake-up, and leave the crash buffer unanswered
 * @AGX_HANDSHAKE_ECHO: let the firmware speak first, and echo the crash buffer
 */
enum agx_handshake {
	AGX_HANDSHAKE_WAKE,
	AGX_HANDSHAKE_ECHO,
};

/**
 * struct agx_link_events - what a link reports, from agx_link_start() on
 * @message: A message arrived on an application endpoint. Runs in hard-IRQ
 *	context, under the mailbox's receive lock.
 * @crashed: The firmware has crashed. Runs on a worker, which has already
 *	allocated with GFP_KERNEL. The log is valid during the call only, and
 *	is NULL with size 0 if there was no memory for it.
 */
struct agx_link_events {
	void (*message)(void *cookie, u8 endpoint, u64 message);
	void (*crashed)(void *cookie, const void *log, size_t size);
};

/**
 * struct agx_link_config - one coprocessor
 * @asc: its control registers
 * @data: its data segment, which holds the crash buffer
 * @mailbox: index into the node's "mboxes"
 * @handshake: how to start it
 * @crash_buffer_optional: the start goes on if the firmware names none
 * @events: where its messages go
 * @cookie: first argument of @events
 */
struct agx_link_config {
	void __iomem *asc;
	const struct agx_region *data;
	unsigned int mailbox;
	enum agx_handshake handshake;
	bool crash_buffer_optional;
	const struct agx_link_events *events;
	void *cookie;
};

/**
 * struct agx_link - the connection to one RTKit instance; all fields are private
 * @dev: the GPU
 * @config: as given to agx_link_init()
 * @rtkit: the library's instance
 * @crash_buffer_known: completed when the firmware has named its crash buffer
 * @started: RUN has been set; written once
 * @broken: the firmware crashed, was stopped, or no longer takes messages; written once
 */
struct agx_link {
	struct device *dev;
	struct agx_link_config config;
	struct apple_rtkit *rtkit;
	struct completion crash_buffer_known;
	bool started;
	bool broken;
};

int agx_link_init(struct agx_link *link, struct device *dev, const struct agx_link_config *config);
bool agx_link_is_cold(const struct agx_link *link);
int agx_link_start(struct agx_link *link);
int agx_link_open(struct agx_link *link);
void agx_link_stop(struct agx_link *link);
void agx_link_halt(struct agx_link *link);
int agx_link_send(struct agx_link *link, u8 endpoint, u64 message);

/* Once true it stays true, and agx_link_send() fails. */
static inline bool agx_link_is_broken(const struct agx_link *link)
{
	return READ_ONCE(link->broken);
}

#endif
