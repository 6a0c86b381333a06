// SPDX-License-Identifier: GPL-2.0-only
/*
 * agxctl report: one archive for a bug report.
 *
 * Only what is listed here goes in. All of it passes through scrub() but the coredump, which has a
 * checksum and no serial number. The GPU gets no work, so this is safe after a failure.
 */
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "commands.h"
#include "gpu.h"
#include "json.h"
#include "machine.h"
#include "scrub.h"
#include "system.h"

#define TOP_FOLDER	"agx-report"
#define COREDUMP	"coredump"
#define DEBUGFS_FILES	"{stats,tvb,validator,clients,firmware,rings,queues,vms}"
#define OPEN_FOLDERS	8

/* Patterns of files that are kept under their own paths. */
static const char *const system_files[] = {
	"/proc/{version,cmdline,modules,meminfo,interrupts}",
	"/etc/os-release",
	"/{etc,run}/modprobe.d/agx*.conf",
	"/sys/module/agx/parameters/*",
	"/sys/kernel/debug/{devices_deferred,pm_genpd/pm_genpd_summary}",
	"/var/lib/dkms/agx/[0-9]*/{build,*/*/log}/make.log",
};

static const char *const tree_files[] = {
	DEVICE_TREE "/{model,compatible}",
	DEVICE_TREE "/chosen/*-version",
	DEVICE_TREE "/reserved-memory/{uat,gpu}-*/*",
};

struct report {
	const char *folder;
	struct list identifiers;
	struct list members;
	/* What could not be had, and why. */
	struct list missing;
	const char *error;
};

static bool write_all(int fd, const char *bytes, size_t size)
{
	for (ssize_t count; size; bytes += count, size -= count) {
		count = write(fd, bytes, size);
		if (count < 0)
			return false;
	}

	return true;
}

static void add_bytes(struct report *report, const char *name, const char *bytes, size_t size)
{
	const char *path = text_of("%s/" TOP_FOLDER "/%s", report->folder, name);
	char *scrubbed = copy_bytes(bytes, size);
	int fd;

	if (!equal(name, COREDUMP))
		scrub(scrubbed, size, report->identifiers);
	make_folder(folder_of(path));
	fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
	if (fd < 0 || !write_all(fd, scrubbed, size) || close(fd))
		report->error = text_of("cannot write %s: %m", path);
	list_add(&report->members, name);
}

static void add_text(struct report *report, const char *name, const char *text)
{
	add_bytes(report, name, text, strlen(text));
}

static void leave_out(struct report *report, const char *name, const char *reason)
{
	list_add(&report->missing, text_of("%s: %s", name, reason));
}

static void add_if_any(struct report *report, const char *name, const char *text,
		       const char *why_not)
{
	if (text)
		add_text(report, name, text);
	else
		leave_out(report, name, why_not);
}

static void add_file(struct report *report, const char *name, const char *path)
{
	size_t size;
	const char *bytes = read_whole(path, &size);

	if (bytes)
		add_bytes(report, name, bytes, size);
	else if (errno != EISDIR)
		leave_out(report, name, strerror(errno));
}

static void add_system_files(struct report *report, const char *pattern)
{
	struct list paths = find_paths("%s", pattern);

	list_for_each(path, paths)
		add_file(report, path + 1, path);
}

static void add_properties(struct report *report, const char *pattern)
{
	struct list paths = find_paths("%s", pattern);

	list_for_each(path, paths) {
		if (!is_identifying(basename(path)))
			add_file(report, text_of("device-tree%s", after(path, DEVICE_TREE)), path);
	}
}

static void add_own_output(struct report *report, const char *name, const char *arguments)
{
	struct output output = run_shell("/proc/%d/exe %s 2>&1", getpid(), arguments);

	add_bytes(report, name, output.bytes, output.size);
}

/* After a hang, the log that matters is that of the boot before. */
static void add_logs(struct report *report)
{
	struct output previous =
		run_shell("journalctl --dmesg --boot=-1 --no-hostname --no-pager 2>/dev/null");

	add_if_any(report, "kernel.log", kernel_log(), "only root may read it");
	add_if_any(report, "kernel-previous-boot.log", previous.succeeded ? previous.bytes : NULL,
		   "journalctl does not have it");
}

static void add_gpu(struct report *report, const char *node)
{
	struct list dumps = find_paths("/sys/class/devcoredump/devcd*");
	const char *device = node_device(node), *debugfs = gpu_debugfs();

	add_properties(report, path_in(node, "*"));
	if (debugfs)
		add_system_files(report, path_in(debugfs, DEBUGFS_FILES));

	list_for_each(dump, dumps) {
		if (device && equal(resolve(path_in(dump, "failing_device")), resolve(device)))
			add_file(report, COREDUMP, path_in(dump, "data"));
	}
}

static void gather(struct report *report)
{
	report->identifiers = find_identifiers();

	add_text(report, "version.txt", "agxctl " AGX_VERSION "\n");
	add_own_output(report, "doctor.txt", "doctor");
	add_own_output(report, "info.txt", "info");
	add_logs(report);
	add_if_any(report, "kernel.config", kernel_config(), "the kernel does not show it");

	for (size_t i = 0; i < ARRAY_SIZE(system_files); i++)
		add_system_files(report, system_files[i]);
	for (size_t i = 0; i < ARRAY_SIZE(tree_files); i++)
		add_properties(report, tree_files[i]);
	if (gpu_node())
		add_gpu(report, gpu_node());

	if (report->missing.count)
		add_text(report, "missing.txt", text_of("%s\n", list_join(report->missing, "\n")));
}

static int remove_entry(const char *path, const struct stat *file, int type, struct FTW *place)
{
	(void)file, (void)type, (void)place;

	return remove(path);
}

/* Returns the archive's bytes, unless it sets the report's error. */
static struct output build_archive(struct report *report)
{
	const char *base = getenv("TMPDIR");
	bool usable = after(base, "/") && is_plain(base);
	char *pattern = text_of("%s/agxctl.XXXXXX", usable ? base : "/tmp");
	struct output archive = {};

	report->folder = mkdtemp(pattern);
	if (!report->folder) {
		report->error = text_of("cannot create %s: %m", pattern);
		return archive;
	}

	gather(report);
	archive = run_shell("tar -C %s --owner=0 --group=0 --numeric-owner -czf - " TOP_FOLDER,
			    report->folder);
	if (!archive.succeeded)
		report->error = report->error ?: "tar or gzip failed";
	nftw(report->folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);

	return archive;
}

static const char *default_name(void)
{
	time_t now = time(NULL);
	char stamp[32];

	strftime(stamp, sizeof(stamp), "%Y%m%d-%H%M%S", localtime(&now));

	return text_of(TOP_FOLDER "-%s.tar.gz", stamp);
}

/* Only its owner may read the archive, and that should be whoever ran sudo. */
static void give_to_caller(int fd)
{
	const char *user = getenv("SUDO_UID"), *group = getenv("SUDO_GID");

	if (!geteuid() && user && group && fchown(fd, atoi(user), atoi(group)))
		perror("agxctl: the archive stays root's");
}

static void print_outcome(const struct report *report, const char *path, bool json)
{
	if (json) {
		json_begin_object(NULL);
		json_string("file", path);
		list_to_json("members", report->members);
		list_to_json("missing", report->missing);
		json_end_object();
		return;
	}

	list_for_each(line, report->missing)
		printf("Left out %s.\n", line);
	printf("Wrote %s. Serial numbers are left out; check it before you share it.\n", path);
	if (geteuid())
		puts("Run as root, the report is more complete.");
}

static enum status run_report(const struct invocation *invocation)
{
	const char *path = invocation->operands[0] ?: default_name();
	struct report report = {};
	struct output archive = build_archive(&report);
	int fd;

	if (report.error)
		return fail(STATUS_UNAVAILABLE, "%s", report.error);

	fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	if (fd < 0)
		return fail(STATUS_UNAVAILABLE, "cannot create %s: %m", path);
	give_to_caller(fd);

	/* What follows a report is often the power button. */
	if (!write_all(fd, archive.bytes, archive.size) || fsync(fd) || close(fd)) {
		report.error = text_of("cannot write %s: %m", path);
		unlink(path);
		return fail(STATUS_UNAVAILABLE, "%s", report.error);
	}

	print_outcome(&report, path, invocation->json);

	return STATUS_OK;
}

const struct command report_command = {
	.name = "report",
	.operands = "[FILE]",
	.max_operands = 1,
	.summary = "pack what a bug report needs into one archive",
	.details = "Writes FILE, by default agx-report-DATE-TIME.tar.gz, unless it exists.\n"
		   "Serial numbers are left out. Run it as root, and before you reboot.",
	.run = run_report,
};
