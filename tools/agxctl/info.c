// SPDX-License-Identifier: GPL-2.0-only
/* agxctl info: the GPU, the module's parameters and the processes that use the GPU. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "gpu.h"
#include "json.h"
#include "machine.h"
#include "system.h"

#define KIB		1024
#define NS_PER_MS	1e6

static const char *const engines[] = { "vertex", "fragment", "compute" };

static bool as_json;

static void begin_section(const char *key, const char *title)
{
	if (as_json)
		json_begin_object(key);
	else
		puts(title);
}

static void end_section(void)
{
	if (as_json)
		json_end_object();
	else
		putchar('\n');
}

static void show_text(const char *key, const char *value)
{
	if (as_json)
		json_string(key, value);
	else
		printf("  %-32s%s\n", key, value ?: "unknown");
}

static void show_number(const char *key, uint64_t value)
{
	if (as_json)
		json_unsigned(key, value);
	else
		show_text(key, text_of("%" PRIu64, value));
}

static void show_hex(const char *key, uint64_t value)
{
	show_text(key, text_of("0x%" PRIx64, value));
}

static void show_params(const struct drm_asahi_params_global *params)
{
	unsigned int cores = 0;

	for (size_t i = 0; i < ARRAY_SIZE(params->core_masks); i++)
		cores += __builtin_popcountll(params->core_masks[i]);

	show_hex("chip_id", params->chip_id);
	show_number("generation", params->gpu_generation);
	show_text("variant", text_of("%c", params->gpu_variant));
	show_text("revision", text_of("%02X", params->gpu_revision + 0xa0));
	show_number("dies", params->num_dies);
	show_number("clusters", params->num_clusters_total);
	show_number("cores", cores);
	show_number("max_frequency_khz", params->max_frequency_khz);
	show_hex("features", params->features);
	show_hex("vm_start", params->vm_start);
	show_hex("vm_end", params->vm_end);
	show_hex("vm_kernel_min_size", params->vm_kernel_min_size);
	show_number("max_commands_per_submission", params->max_commands_per_submission);
	show_number("max_attachments", params->max_attachments);
	show_number("timestamp_frequency_hz", params->command_timestamp_frequency_hz);
}

static void show_gpu(const struct gpu *gpu)
{
	const struct chip *chip = machine_chip();
	const char *node = gpu_node();

	begin_section("gpu", "GPU");
	show_text("name", chip ? chip->name : NULL);
	show_text("render_node", gpu->path);
	show_text("firmware", node ? read_line(path_in(node, "apple,firmware-build")) : NULL);
	show_text("state", gpu->failure ? "failed" : "running");
	if (gpu->failure)
		show_text("failure", gpu->failure);
	else
		show_params(&gpu->params);
	end_section();
}

static void show_module_parameters(void)
{
	struct list paths = find_paths("/sys/module/agx/parameters/*");

	begin_section("parameters", "Module parameters");
	list_for_each(path, paths)
		show_text(basename(path), read_line(path));
	end_section();
}

/* A number of fdinfo, in bytes if it is a size. */
static uint64_t usage(const char *fdinfo, const char *key)
{
	char *unit;
	uint64_t value = strtoull(line_after(fdinfo, text_of("drm-%s:", key)) ?: "", &unit, 10);

	return value * (equal(unit, " MiB") ? KIB * KIB : equal(unit, " KiB") ? KIB : 1);
}

static void show_client(int pid, const char *fdinfo)
{
	const char *name = read_line(text_of("/proc/%d/comm", pid)) ?: "";
	uint64_t memory = usage(fdinfo, "total-memory");

	if (as_json) {
		json_begin_object(NULL);
		json_unsigned("id", usage(fdinfo, "client-id"));
		json_signed("pid", pid);
		json_string("command", name);
		json_unsigned("memory_bytes", memory);
	} else {
		printf("  %7d %12" PRIu64, pid, memory / KIB);
	}

	for (size_t i = 0; i < ARRAY_SIZE(engines); i++) {
		uint64_t busy = usage(fdinfo, text_of("engine-%s", engines[i]));

		if (as_json)
			json_unsigned(text_of("%s_ns", engines[i]), busy);
		else
			printf(" %12.1f", busy / NS_PER_MS);
	}

	if (as_json)
		json_end_object();
	else
		printf("  %s\n", printable(name));
}

/* Several descriptors, in several processes, can share one client. It is shown once. */
static void show_clients(const struct gpu *gpu)
{
	struct list descriptors = find_paths("/proc/[0-9]*/fd/*"), seen = {};

	if (as_json)
		json_begin_array("clients");
	else
		printf("Clients%s\n  %7s %12s %12s %12s %12s  %s\n",
		       geteuid() ? " (yours; root sees all)" : "", "PID", "memory KiB", "vertex ms",
		       "fragment ms", "compute ms", "command");

	list_for_each(descriptor, descriptors) {
		int pid = atoi(after(descriptor, "/proc/"));
		const char *fdinfo, *id;
		char target[64] = "";

		if (pid == getpid() || readlink(descriptor, target, sizeof(target) - 1) < 0 ||
		    !equal(target, gpu->path))
			continue;

		fdinfo = read_whole(text_of("/proc/%d/fdinfo/%s", pid, basename(descriptor)), NULL);
		id = line_after(fdinfo, "drm-client-id:");
		if (id && !list_has(seen, id)) {
			list_add(&seen, id);
			show_client(pid, fdinfo);
		}
	}

	if (as_json)
		json_end_array();
}

static enum status run_info(const struct invocation *invocation)
{
	struct gpu gpu;
	const char *error = gpu_open(&gpu);

	if (error)
		return fail(STATUS_UNAVAILABLE, "%s", error);

	as_json = invocation->json;
	if (as_json)
		json_begin_object(NULL);
	show_gpu(&gpu);
	show_module_parameters();
	show_clients(&gpu);
	if (as_json)
		json_end_object();

	return gpu.failure ? STATUS_PROBLEM : STATUS_OK;
}

const struct command info_command = {
	.name = "info",
	.summary = "show the GPU, the module's parameters and the GPU's clients",
	.details = "The status is 1 if the GPU has failed, and 3 if agx drives no GPU.",
	.run = run_info,
};
