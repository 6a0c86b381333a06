// SPDX-License-Identifier: GPL-2.0-only
/*
 * fail-nth counts whatever passes the filters of any kind of fault. By default those leave out
 * all that may reclaim, single pages, and pages with __GFP_HIGHMEM, such as a buffer's. A bulk
 * allocation counts once, and its callers fall back on single pages.
 */
#include <fcntl.h>
#include <glob.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "injection.h"
#include "system.h"

#define FAULTS		"/sys/kernel/debug/"
#define PAGE_LOOP	"agx_pages_alloc"

/* Stack frames from the injection up to the page allocator's caller, with some to spare. */
#define CALLER_DEPTH	8

static int fail_nth, make_it_fail;
static bool fails_onward;

static void set(const char *kind, const char *name, u64 value)
{
	char path[128];

	snprintf(path, sizeof(path), FAULTS "%s/%s", kind, name);
	file_write(path, "%llu", value);
}

static void set_kind(const char *kind, bool counts)
{
	/* With no depth, any required range keeps all out. */
	set(kind, "stacktrace-depth", 0);
	set(kind, "require-start", !counts);
	set(kind, "verbose", 0);
	set(kind, "task-filter", 1);
	set(kind, "times", INT32_MAX);
	set(kind, "probability", counts && fails_onward ? 100 : 0);
}

/* A module's symbols are not listed in order. */
static void reject_page_loop(void)
{
	FILE *symbols = fopen("/proc/kallsyms", "r");
	u64 start = 0, end = UINT64_MAX, *addresses = NULL;
	size_t count = 0;
	char line[512];

	CHECK(symbols);
	while (fgets(line, sizeof(line), symbols)) {
		if (!strstr(line, "\t[agx]"))
			continue;
		addresses = reallocarray(addresses, count + 1, sizeof(*addresses));
		CHECK(addresses);
		addresses[count++] = strtoull(line, NULL, 16);
		if (strstr(line, " " PAGE_LOOP "\t"))
			start = addresses[count - 1];
	}
	fclose(symbols);
	CHECK(start);

	while (count--) {
		if (addresses[count] > start && addresses[count] < end)
			end = addresses[count];
	}
	free(addresses);
	set("fail_page_alloc", "reject-start", start);
	set("fail_page_alloc", "reject-end", end);
}

static void mark_caches(void)
{
	glob_t found;

	CHECK_EQ(glob("/sys/kernel/slab/*/failslab", 0, NULL, &found), 0);
	for (size_t i = 0; i < found.gl_pathc; i++)
		file_write(found.gl_pathv[i], "%d", !strstr(found.gl_pathv[i], "kmemleak"));
	globfree(&found);
}

static void start(void)
{
	cpu_set_t cpus;

	/* Refills of a processor's caches count too, and vary less on one. */
	CPU_ZERO(&cpus);
	CPU_SET(0, &cpus);
	MUST(sched_setaffinity(0, sizeof(cpus), &cpus));

	fail_nth = MUST(open("/proc/self/fail-nth", O_RDWR));
	make_it_fail = MUST(open("/proc/self/make-it-fail", O_WRONLY));
	set("failslab", "ignore-gfp-wait", 0);
	set("fail_page_alloc", "ignore-gfp-wait", 0);
	set("fail_page_alloc", "ignore-gfp-highmem", 0);
	set("fail_page_alloc", "min-order", 0);

	/* A page fault of this process would count too. */
	MUST(mlockall(MCL_CURRENT));
}

void injection_select(enum target victims, bool onward)
{
	static bool sites_known;

	if (!fail_nth)
		start();
	if (victims == ALLOCATION_SITES && !sites_known) {
		reject_page_loop();
		mark_caches();
		sites_known = true;
	}

	fails_onward = onward;
	set_kind("fail_usercopy", victims == COPIES);
	set_kind("failslab", victims != COPIES);
	set_kind("fail_page_alloc", victims != COPIES);
	set("failslab", "cache-filter", victims == ALLOCATION_SITES);
	if (victims == ALLOCATION_SITES)
		set("fail_page_alloc", "stacktrace-depth", CALLER_DEPTH);
}

void injection_arm(unsigned int nth)
{
	char text[16];

	MUST(pwrite(fail_nth, text, snprintf(text, sizeof(text), "%u", nth), 0));
	if (fails_onward)
		MUST(pwrite(make_it_fail, "1", 1, 0));
}

unsigned int injection_disarm(void)
{
	char text[16] = "";

	if (fails_onward)
		MUST(pwrite(make_it_fail, "0", 1, 0));

	/* The next two calls make a copy each, which disarms as well if it is the nth. */
	if (pread(fail_nth, text, sizeof(text) - 1, 0) < 0) {
		CHECK_EQ(errno, EFAULT);
		return 1;
	}
	CHECK(pwrite(fail_nth, "0", 1, 0) == 1 || errno == EFAULT);
	return strtoul(text, NULL, 10);
}
