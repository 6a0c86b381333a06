// SPDX-License-Identifier: GPL-2.0-only
/*
 * Enabling the driver for one boot.
 *
 * Nothing on the disk starts the GPU by itself. A service runs 'agxctl boot', which moves the
 * configuration to /run, waits until the disk knows, and only then loads the module. So whatever
 * the driver does to the machine, the boot after it is as if agx had never been enabled. It is a
 * service, and no hook of modprobe, because udev runs those before the disk can be written.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "config.h"
#include "gpu.h"
#include "json.h"
#include "once.h"
#include "system.h"

#define ONCE_LINK	"/etc/systemd/system/multi-user.target.wants/agx-once.service"
#define FLUSH_INTERVAL	"/sys/module/nvme_apple/parameters/flush_interval"

const char *once_service_install(void)
{
	const char *program = resolve("/proc/self/exe");

	if (!program || !is_plain(program))
		return "a service cannot run agxctl from where it is; install it first";

	return owned_file_write(ONCE_UNIT, text_of("[Unit]\n"
		"Description=Start the agx GPU driver for this boot only\n"
		"Before=display-manager.service\n\n"
		"[Service]\n"
		"Type=oneshot\n"
		"ExecStart=%s boot\n", program)) ?: owned_link_create(ONCE_LINK, ONCE_UNIT);
}

const char *once_service_remove(void)
{
	if (owned_file_obstacle(ONCE_UNIT))
		return NULL;

	return owned_link_remove(ONCE_LINK, ONCE_UNIT) ?: owned_file_remove(ONCE_UNIT);
}

/* Asahi's driver for Apple's SSDs reports a flush as done, and sends it up to an interval later. */
static void wait_for_the_disk(void)
{
	unsigned long interval_ms = strtoul(read_line(FLUSH_INTERVAL) ?: "0", NULL, 10);

	if (interval_ms)
		sleep(interval_ms / 1000 + 1);
}

static const char *keep_edits(void)
{
	const char *saved, *error = owned_file_set_aside(CONFIG_PATH, &saved);

	if (!error)
		fprintf(stderr, "agxctl: kept the edited %s as %s, where it has no effect\n",
			CONFIG_PATH, saved);

	return error;
}

static const char *use_up(struct config config)
{
	const char *error;

	config.mode = MODE_ALWAYS;
	error = config_write(THIS_BOOT_CONFIG_PATH, &config) ?:
		(config.edited ? keep_edits() : owned_file_remove(CONFIG_PATH)) ?:
		once_service_remove();
	if (error) {
		owned_file_remove(THIS_BOOT_CONFIG_PATH);
		return error;
	}

	wait_for_the_disk();

	return NULL;
}

static bool start_driver(void)
{
	/* An initramfs may have loaded it without force_probe, which left the GPU alone. */
	if (module_is_loaded("agx") && !gpu_render_node())
		run_shell("rmmod agx");

	return run_shell("modprobe agx >&2").succeeded && gpu_render_node();
}

static enum status run_boot(const struct invocation *invocation)
{
	struct config config;
	const char *error;
	bool armed;

	config_read(CONFIG_PATH, &config);
	armed = config.mode == MODE_ONCE;
	error = armed ? use_up(config) : once_service_remove();
	if (error)
		return fail(STATUS_UNAVAILABLE, "%s", error);
	if (armed && !start_driver())
		return fail(STATUS_PROBLEM, "agx did not start; 'agxctl doctor' says why");

	if (invocation->json) {
		json_begin_object(NULL);
		json_bool("started", armed);
		json_end_object();
	} else {
		puts(armed ? "agx drives the GPU until the next boot." :
			     "'agxctl enable --once' was not run, so there is nothing to do.");
	}

	return STATUS_OK;
}

const struct command boot_command = {
	.name = "boot",
	.summary = "carry out 'enable --once'; the system runs this as it starts",
	.details = "Removes what 'enable --once' wrote, and then loads the driver.\n"
		   "The status is 1 if the driver does not start.",
	.run = run_boot,
};
