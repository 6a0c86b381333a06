// SPDX-License-Identifier: GPL-2.0-only
/* doctor's checks of the running kernel, and of the module's installation for it. */
#include <string.h>
#include <unistd.h>

#include "doctor.h"
#include "system.h"

#define PAGE_BYTES	16384

static const char *build_advice(void)
{
	return text_of("run 'dkms autoinstall -k %s'; if the build fails, its log is %s",
		       kernel_release(), "/var/lib/dkms/agx/*/build/make.log");
}

struct finding check_kernel(void)
{
	const char *release = kernel_release();

	if (strverscmp(release, AGX_OLDEST_KERNEL) < 0)
		return failure("boot Linux " AGX_OLDEST_KERNEL " or later", "Linux %s is too old",
			       release);
	if (strverscmp(release, AGX_NEWEST_KERNEL) > 0)
		return warning("update agx or boot an older kernel; or see docs/install.md",
			       "Linux %s is newer than this agx, so DKMS skips it", release);

	return passed("Linux %s", release);
}

struct finding check_page_size(void)
{
	long size = sysconf(_SC_PAGESIZE);

	if (size != PAGE_BYTES)
		return failure("boot a kernel with 16 KiB pages (CONFIG_ARM64_16K_PAGES)",
			       "the kernel has %ld KiB pages", size / 1024);

	return passed("16 KiB");
}

static bool is_set(const char *config, const char *option)
{
	const char *value = line_after(config, text_of("%s=", option));

	return equal(value, "y") || equal(value, "m");
}

struct finding check_options(void)
{
	struct list needed = split(AGX_KERNEL_OPTIONS, " "), missing = {};
	const char *config = kernel_config();

	if (!config)
		return skipped("the kernel's configuration is neither in /boot nor in /proc");

	list_for_each(option, needed) {
		if (!is_set(config, option))
			list_add(&missing, option);
	}

	/* DKMS does not ask for this one, since it can come as a module from elsewhere. */
	if (!is_set(config, "CONFIG_APPLE_RTKIT") && !module_is_loaded("apple_rtkit") &&
	    !module_file("apple_rtkit"))
		list_add_once(&missing, "CONFIG_APPLE_RTKIT");

	if (missing.count)
		return failure("boot a kernel that was built with these options",
			       "the kernel lacks %s", list_join(missing, ", "));

	return passed("the kernel has all that the module needs");
}

static const char *headers_advice(void)
{
	if (has_program("apt-get"))
		return text_of("run 'apt-get install linux-headers-%s'", kernel_release());
	if (has_program("dnf"))
		return text_of("run 'dnf install \"kernel-devel-uname-r = %s\"'", kernel_release());

	return "install the headers package of the running kernel, such as linux-asahi-headers";
}

/* Once the module is built, what DKMS needs matters again only at the next update. */
static struct finding needed_to_build(const char *remedy, const char *message)
{
	return module_file("agx") ? warning(remedy, "%s", message) : failure(remedy, "%s", message);
}

struct finding check_headers(void)
{
	const char *folder = modules_path("build");

	if (!exists(path_in(folder, "Makefile")))
		return needed_to_build(headers_advice(),
				       text_of("there are no kernel headers in %s", folder));

	return passed("%s", folder);
}

struct finding check_dkms(void)
{
	struct output status;
	struct list lines;

	if (!has_program("dkms"))
		return needed_to_build("install dkms, and then agx again",
				       "DKMS is not installed, so nothing builds agx for a new kernel");

	status = run_shell("dkms status -m agx 2>&1");
	if (!status.succeeded)
		return warning("run 'agxctl doctor' as root", "'dkms status' failed: %s",
			       list_join(split(status.bytes, "\n"), "; "));
	if (!line_after(status.bytes, "agx"))
		return needed_to_build("install agx-dkms, or run 'make install' in agx's source",
				       "agx is not registered with DKMS");

	/* A line is "agx/VERSION, KERNEL, ARCHITECTURE: STATE". */
	lines = split(status.bytes, "\n");
	list_for_each(line, lines) {
		if (strstr(line, text_of(", %s,", kernel_release())) && strstr(line, ": installed"))
			return passed("%s", line);
	}

	return needed_to_build(build_advice(), text_of("DKMS has not installed agx for Linux %s",
						       kernel_release()));
}

struct finding check_module(void)
{
	const char *file = module_file("agx");

	if (file)
		return passed("%s", *file == '/' ? file : modules_path(file));
	if (module_is_loaded("agx"))
		return warning(build_advice(), "agx is loaded, but not installed");

	return failure(build_advice(), "agx.ko is not installed for Linux %s", kernel_release());
}
