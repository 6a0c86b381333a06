// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: The RTKit link
 *
 * The GPU's firmware runs on a coprocessor, the ASC, which speaks RTKit through
 * a mailbox. A link starts and stops one such coprocessor and carries its
 * messages, using the kernel's RTKit library unchanged.
 *
 * The firmware starts once per boot of the machine. devm undoes a link that was
 * never started. A started one must live for ever: its mailbox also keeps the
 * power domain on.
 *
 * A link has no lock of its own. The mailbox serialises senders.
 */

#include <linux/delay.h>
#include <linux/device.h>
#include <linux/io.h>
#include <linux/soc/apple/rtkit.h>
#include <linux/workqueue.h>

#include "fw/agx_link.h"
#include "mmu/agx_region.h"

#define ASC_CPU_CONTROL		0x44
#define ASC_CPU_CONTROL_RUN	BIT(4)
#define ASC_CPU_STATUS		0x48
#define ASC_CPU_STATUS_RUNNING	BIT(0)
#define ASC_CPU_STATUS_STOPPED	BIT(1)

#define CRASH_BUFFER_TIMEOUT_MS	1000
#define ECHO_DELAY_US		1000

/* System endpoints of other recent coprocessors, which the library does not start. */
static const u8 newer_system_endpoints[] = { 0x07, 0x0a };

/* The only buffer that this firmware names is its crash log, by physical address. */
static int agx_link_shmem_setup(void *cookie, struct apple_rtkit_shmem *shmem)
{
	struct resource buffer = DEFINE_RES_MEM(shmem->iova, shmem->size);
	struct agx_link *link = cookie;
	const struct resource *data = &link->config.data->res;

	if (!shmem->size || !resource_contains(data, &buffer)) {
		dev_err(link->dev, "the firmware names buffer %pR, outside its data %pR\n",
			&buffer, data);
		return -EINVAL;
	}

	shmem->buffer = link->config.data->cpu + (buffer.start - data->start);
	/* The library echoes the message unless the buffer counts as mapped. */
	shmem->is_mapped = link->config.handshake == AGX_HANDSHAKE_WAKE;
	complete_all(&link->crash_buffer_known);
	return 0;
}

/* Without this callback the library would pass the buffer to dma_free_coherent(). */
static void agx_link_shmem_destroy(void *cookie, struct apple_rtkit_shmem *shmem)
{
}

/* The early callback comes before the library allocates, so no message is lost. */
static bool agx_link_receive(void *cookie, u8 endpoint, u64 message)
{
	struct agx_link *link = cookie;

	/* Anything earlier is from a firmware that somebody else started. */
	if (READ_ONCE(link->started))
		link->config.events->message(link->config.cookie, endpoint, message);
	return true;
}

static void agx_link_crashed(void *cookie, const void *log, size_t size)
{
	struct agx_link *link = cookie;

	WRITE_ONCE(link->broken, true);
	if (READ_ONCE(link->started))
		link->config.events->crashed(link->config.cookie, log, log ? size : 0);
}

static const struct apple_rtkit_ops agx_link_rtkit_ops = {
	.shmem_setup = agx_link_shmem_setup,
	.shmem_destroy = agx_link_shmem_destroy,
	.recv_message_early = agx_link_receive,
	.crashed = agx_link_crashed,
};

static void agx_link_release(void *data)
{
	struct agx_link *link = data;

	if (!link->started)
		apple_rtkit_free(link->rtkit);
}

/**
 * agx_link_init() - obtain the mailbox, without touching the coprocessor
 * @link: the link
 * @dev: the GPU
 * @config: its coprocessor; copied
 *
 * Return: 0, or an error such as -EPROBE_DEFER that has been logged.
 */
int agx_link_init(struct agx_link *link, struct device *dev, const struct agx_link_config *config)
{
	*link = (struct agx_link){ .dev = dev, .config = *config };
	init_completion(&link->crash_buffer_known);

	link->rtkit = apple_rtkit_init(dev, link, NULL, config->mailbox, &agx_link_rtkit_ops);
	if (IS_ERR(link->rtkit))
		return dev_err_probe(dev, PTR_ERR(link->rtkit), "cannot obtain the mailbox\n");

	return devm_add_action_or_reset(dev, agx_link_release, link);
}

/* Whether the coprocessor is stopped. That it has never run takes more proof. */
bool agx_link_is_cold(const struct agx_link *link)
{
	u32 control = readl(link->config.asc + ASC_CPU_CONTROL);
	u32 status = readl(link->config.asc + ASC_CPU_STATUS);

	return !(control & ASC_CPU_CONTROL_RUN) && !(status & ASC_CPU_STATUS_RUNNING) &&
	       (status & ASC_CPU_STATUS_STOPPED);
}

static void agx_link_set_run(struct agx_link *link, bool run)
{
	void __iomem *control = link->config.asc + ASC_CPU_CONTROL;
	u32 others = readl(control) & ~ASC_CPU_CONTROL_RUN;

	writel(others | (run ? ASC_CPU_CONTROL_RUN : 0), control);
	mb(); /* The change takes effect before any message is sent. */
}

static bool agx_link_wait_for_crash_buffer(struct agx_link *link)
{
	return wait_for_completion_timeout(&link->crash_buffer_known,
					   msecs_to_jiffies(CRASH_BUFFER_TIMEOUT_MS));
}

static int agx_link_greet(struct agx_link *link)
{
	/* This must follow RUN at once: it forgets power reports that came before it. */
	if (link->config.handshake == AGX_HANDSHAKE_WAKE)
		return apple_rtkit_wake(link->rtkit);

	/* Let the echo go out before the host's power state, if the firmware allows that. */
	if (agx_link_wait_for_crash_buffer(link))
		fsleep(ECHO_DELAY_US);
	return apple_rtkit_boot(link->rtkit);
}

/* A guess: a firmware that stalls may be waiting for one of these endpoints. */
static int agx_link_greet_again(struct agx_link *link)
{
	bool found = false;

	for (unsigned int i = 0; i < ARRAY_SIZE(newer_system_endpoints); i++)
		found |= !apple_rtkit_start_ep(link->rtkit, newer_system_endpoints[i]);

	return found ? apple_rtkit_boot(link->rtkit) : -ETIME;
}

static int agx_link_handshake(struct agx_link *link)
{
	int err;

	WRITE_ONCE(link->started, true);
	agx_link_set_run(link, true);

	err = agx_link_greet(link);
	if (err == -ETIME && !agx_link_is_broken(link))
		err = agx_link_greet_again(link);
	if (err || agx_link_wait_for_crash_buffer(link))
		return err;
	if (!link->config.crash_buffer_optional)
		return -ETIME;

	dev_warn(link->dev, "the firmware names no crash buffer; a crash will look like a hang\n");
	return 0;
}

static int agx_link_farewell(struct agx_link *link)
{
	return apple_rtkit_shutdown(link->rtkit);
}

struct agx_link_call {
	struct work_struct work;
	struct agx_link *link;
	int (*fn)(struct agx_link *link);
	int result;
};

static void agx_link_call_work(struct work_struct *work)
{
	struct agx_link_call *call = container_of(work, struct agx_link_call, work);

	call->result = call->fn(call->link);
}

/* The library's waits are interruptible, and a signal must not cost the only start. */
static int agx_link_call_on_worker(struct agx_link *link, int (*fn)(struct agx_link *link))
{
	struct agx_link_call call = { .link = link, .fn = fn };

	INIT_WORK_ONSTACK(&call.work, agx_link_call_work);
	queue_work(system_dfl_wq, &call.work);
	flush_work(&call.work);
	destroy_work_on_stack(&call.work);
	return call.result;
}

/**
 * agx_link_start() - run the coprocessor, up to the end of the RTKit handshake
 * @link: a cold link
 *
 * Return: 0 or an error. The firmware may be running in either case.
 */
int agx_link_start(struct agx_link *link)
{
	int err = agx_link_call_on_worker(link, agx_link_handshake);

	return agx_link_is_broken(link) ? -EIO : err;
}

/* Starts both application endpoints. Never allocates, and sleeps only if the mailbox is full. */
int agx_link_open(struct agx_link *link)
{
	return apple_rtkit_start_ep(link->rtkit, AGX_ENDPOINT_FIRMWARE) ?:
	       apple_rtkit_start_ep(link->rtkit, AGX_ENDPOINT_DOORBELL);
}

/**
 * agx_link_stop() - ask the firmware to stop, until the machine is reset
 * @link: the link; nothing happens if it was never started
 */
void agx_link_stop(struct agx_link *link)
{
	bool listening = !agx_link_is_broken(link);

	if (!link->started)
		return;

	WRITE_ONCE(link->broken, true);
	/* The library logs a failure. */
	if (listening && apple_rtkit_is_running(link->rtkit))
		agx_link_call_on_worker(link, agx_link_farewell);
}

/* After agx_link_stop(): clears RUN, which may also stop a firmware that did not answer. */
void agx_link_halt(struct agx_link *link)
{
	if (link->started)
		agx_link_set_run(link, false);
}

/**
 * agx_link_send() - send a message, after all earlier stores to memory
 * @link: a started link
 * @endpoint: an application endpoint
 * @message: the message
 *
 * A full mailbox is polled, because the library's sleeping wait is interruptible
 * and would lose a doorbell to a signal. The poll gives up after half a second,
 * which breaks the link, so that time is spent at most once.
 *
 * Context: Any. Never sleeps or allocates.
 * Return: 0, or -EIO if the link is broken.
 */
int agx_link_send(struct agx_link *link, u8 endpoint, u64 message)
{
	int err;

	if (agx_link_is_broken(link))
		return -EIO;

	err = apple_rtkit_send_message(link->rtkit, endpoint, message, NULL, true);
	if (!err)
		return 0;

	WRITE_ONCE(link->broken, true);
	dev_err(link->dev, "the firmware no longer takes messages: %pe\n", ERR_PTR(err));
	return -EIO;
}
