// SPDX-License-Identifier: GPL-2.0-only
/* agxctl doctor: runs the checks in the order in which their causes have to be put right. */
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "competitor.h"
#include "config.h"
#include "doctor.h"
#include "gpu.h"
#include "machine.h"
#include "system.h"

#define ENABLE_ADVICE	"run 'agxctl enable --once' or 'agxctl enable', and reboot"
#define RETRY_ADVICE	"reboot; if that does not help, run 'agxctl enable' again for its steps"

static bool is_enabled(void)
{
	struct config config;

	config_read(CONFIG_PATH, &config);

	return config.mode != MODE_DISABLED;
}

static struct finding check_competitor(void)
{
	struct competitor holder;

	if (!has_supported_gpu())
		return NO_SUPPORTED_GPU;
	if (!find_holder(&holder))
		return passed("no other driver holds the GPU");

	return failure(is_enabled() ? RETRY_ADVICE : ENABLE_ADVICE, "the GPU is held by %s",
		       describe_competitor(&holder));
}

/* The driver gives its reason in one message. The driver core may add a bare errno after it. */
static const char *last_driver_message(void)
{
	struct list lines = split(kernel_log(), "\n");

	for (size_t i = lines.count; i--;) {
		const char *line = lines.items[i];
		const char *from = strstr(line, "] agx ") ?: strstr(line, ">agx ");
		const char *message = from ? strstr(from, ": ") : NULL;

		if (message && !strstr(message, "probe with driver agx failed"))
			return message + strlen(": ");
	}

	return "see the kernel's log";
}

static struct finding check_bound_driver(void)
{
	const char *error;
	struct gpu gpu;

	if (!gpu_render_node())
		return failure(REBOOT_ADVICE "; docs/hardware.md has the switch to try next",
			       "agx could not start the GPU: %s", last_driver_message());

	error = gpu_open(&gpu);
	if (error)
		return warning("join the group that owns the node, usually render", "%s", error);
	close(gpu.fd);
	if (gpu.failure)
		return failure(REBOOT_ADVICE "; docs/debugging.md explains the kernel's messages",
			       "the GPU has failed: %s", gpu.failure);

	return passed("agx drives the GPU, as %s", gpu.path);
}

static struct finding check_driver(void)
{
	const char *driver = node_driver(gpu_node());

	if (!has_supported_gpu())
		return NO_SUPPORTED_GPU;
	if (equal(driver, "agx"))
		return check_bound_driver();
	if (driver)
		return skipped("another driver holds the GPU");

	if (list_has(command_line_values("module_blacklist"), "agx"))
		return warning("boot without " WAY_BACK, "the kernel's command line keeps agx out");
	if (equal(driver_parameter("probe_only"), "Y"))
		return warning("to start the GPU, load agx again without probe_only=1",
			       "agx has only looked at the GPU: %s", last_driver_message());
	if (equal(driver_parameter("force_probe"), "Y"))
		return failure("put right what is named here or above, and reboot",
			       "agx has not taken the GPU: %s", last_driver_message());
	if (is_enabled())
		return warning(RETRY_ADVICE, "agx is enabled, but was not started in this boot");

	return warning(ENABLE_ADVICE, "agx is not enabled, and nothing drives the GPU");
}

static const struct check {
	const char *name;
	struct finding (*run)(void);
} checks[] = {
	{ "chip", check_chip },
	{ "firmware", check_firmware },
	{ "boot-loader", check_boot_loader },
	{ "kernel", check_kernel },
	{ "page-size", check_page_size },
	{ "options", check_options },
	{ "suppliers", check_suppliers },
	{ "headers", check_headers },
	{ "dkms", check_dkms },
	{ "module", check_module },
	{ "competitor", check_competitor },
	{ "driver", check_driver },
	{ "mesa", check_mesa },
};

static enum status run_doctor(const struct invocation *invocation)
{
	struct list known = {}, wanted = {};
	struct findings findings;

	for (size_t i = 0; i < ARRAY_SIZE(checks); i++)
		list_add(&known, checks[i].name);
	for (char **name = invocation->operands; *name; name++) {
		if (!list_has(known, *name))
			return fail(STATUS_USAGE, "unknown check '%s'; there are: %s", *name,
				    list_join(known, " "));
		list_add(&wanted, *name);
	}

	findings = findings_begin(invocation);
	for (size_t i = 0; i < ARRAY_SIZE(checks); i++) {
		if (!wanted.count || list_has(wanted, checks[i].name))
			findings_add(&findings, checks[i].name, checks[i].run());
	}

	return findings_end(&findings);
}

const struct command doctor_command = {
	.name = "doctor",
	.operands = "[CHECK]...",
	.max_operands = ARRAY_SIZE(checks),
	.summary = "check that this machine can use agx, and say what to do if not",
	.details = "It changes nothing and needs no module. The status is 1 if a check fails.\n"
		   "All checks run, unless some are named:\n"
		   "  chip firmware boot-loader kernel page-size options suppliers\n"
		   "  headers dkms module competitor driver mesa",
	.run = run_doctor,
};
