// SPDX-License-Identifier: GPL-2.0-only
/*
 * Device coredumps, as agxctl shows them. A case named after_* reads the dump that the
 * case before it on its line has left, along with a wedged device.
 */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "inspect.h"

#define DUMPS		"/sys/class/devcoredump/devcd*/data"
#define OUTPUT		"/tmp/agxctl.out"

/* The size of a compute descriptor, and its first word. */
#define COMPUTE_DESCRIPTOR_SIZE	0x8c0
#define COMPUTE_DESCRIPTOR	"\"descriptor\": \"03000000"

static size_t count_dumps(void)
{
	glob_t found;
	size_t count = glob(DUMPS, 0, NULL, &found) ? 0 : found.gl_pathc;

	globfree(&found);
	return count;
}

static void dismiss_dump(void)
{
	glob_t found;

	if (!glob(DUMPS, 0, NULL, &found))
		file_write(found.gl_pathv[0], "1");
	globfree(&found);
	WAIT_UNTIL(!count_dumps());
	driver_settle();
}

/* The output as one line, with single spaces. */
static char *agxctl_dump(const char *options)
{
	char command[64], *text, *end;

	WAIT_UNTIL(count_dumps());
	CHECK_EQ(count_dumps(), 1);
	snprintf(command, sizeof(command), "agxctl dump %s >" OUTPUT, options);
	CHECK_EQ(system(command), 0);

	text = strdup(file_read(OUTPUT));
	end = text;
	for (const char *word = strtok(text, "\n "); word; word = strtok(NULL, "\n ")) {
		size_t length = strlen(word);

		memmove(end, word, length);
		end += length;
		*end++ = ' ';
	}
	end[-1] = '\0';
	return text;
}

/* The object or array that has this @key. Neither nests in its own kind. */
static char *member(const char *json, const char *key, char opening)
{
	char start[32];
	const char *at;

	snprintf(start, sizeof(start), "\"%s\": %c", key, opening);
	at = strstr(json, start);
	if (!at)
		FAIL("the dump has no %s", key);
	return strndup(at, strcspn(at, opening == '{' ? "}" : "]"));
}

/* Makes the GPU read a stream that has been unbound, just past a buffer that has not. */
static u32 submit_faulting(struct client *c, u64 *address)
{
	struct bo bo = bo_create(c, 2 * GPU_PAGE, 0);
	struct gate gate = gate_create(c);
	u32 faulting;

	bo_bind(c, &bo, va_alloc(c, bo.size), BIND_RO);
	*address = bo.va + GPU_PAGE;
	cdm_stream_write(bo_map(c, &bo) + GPU_PAGE, 1);
	faulting = submit(c, c->queue, as_compute(compute_at(*address, 1)), gate.sync);
	vm_unmap(c, *address, GPU_PAGE);
	gate_open(&gate);
	return faulting;
}

TEST(dump, none_before_a_failure)
{
	CHECK_EQ(count_dumps(), 0);
	CHECK_EQ(WEXITSTATUS(system("agxctl dump 2>" OUTPUT)), 3);
	EXPECT_TEXT(file_read(OUTPUT), "holds no coredump");
}

/* The culprit exits as soon as it can, and a bystander has a render with the firmware. */
TEST_OF_KIND_IF(dump, of_a_fault, TEST_FAULTING, RECOVERY)
{
	u64 *address = shared_alloc(sizeof(*address));
	struct client *bystander = client_warm();
	const char *text, *json;
	int log = log_open();
	pid_t guilty;

	MUST(prctl(PR_SET_NAME, "bystander"));
	model_set("pause=1");
	submit(bystander, bystander->queue, command_create(bystander, RENDER), 0);
	guilty = child_fork();
	if (!guilty) {
		struct client *c = client_open();

		MUST(prctl(PR_SET_NAME, "guilty"));
		CHECK_EQ(sync_result(c, submit_faulting(c, address)), EIO);
		child_exit();
	}
	wait_in_flight(2);
	model_set("pause=0");
	child_join(guilty);

	text = agxctl_dump("");
	EXPECT_TEXT(text, "faulted on a read at %#llx: unmapped", *address);
	EXPECT_TEXT(text, "culprit is guilty (pid %d), with compute command 0", guilty);
	EXPECT_TEXT(text, "the start of that command's control stream");
	EXPECT_TEXT(text, "mapping below ends 0 bytes earlier");
	EXPECT_TEXT(text, "0x%011llx to 0x%011llx r ", *address - GPU_PAGE, *address);
	EXPECT_TEXT(text, "The GPU recovered");
	EXPECT_TEXT(text, "of bystander (pid %d) is with the firmware", getpid());
	EXPECT_TEXT(text, "compute: running, or free to run (blamed)");
	EXPECT_TEXT(text, " halt 04000000");
	EXPECT_TEXT(text, "job_timeout_ms=%llu", param_get("job_timeout_ms"));
	WAIT_UNTIL(strstr(log_read(log, LOG_NOTICE), "/devcoredump/data"));

	json = agxctl_dump("--json");
	EXPECT_TEXT(member(json, "incident", '{'), "\"registers_read\": true");
	EXPECT_TEXT(member(json, "fault", '{'), "\"address\": \"%#llx\"", *address);
	EXPECT_TEXT(member(json, "rings", '['), "\"name\": \"control\"");
	EXPECT_TEXT(json, COMPUTE_DESCRIPTOR);
	CHECK_EQ(strcspn(strstr(json, COMPUTE_DESCRIPTOR) + strlen("\"descriptor\": \""), "\""),
		 2 * COMPUTE_DESCRIPTOR_SIZE);
	CHECK_EQ(count_matches(json, "\"descriptor\""), 3);
	dismiss_dump();
}

TEST_OF_KIND_IF(dump, first_is_kept_until_dismissed, TEST_FAULTING, RECOVERY)
{
	struct client *c = client_warm();
	struct command render = command_create(c, RENDER);
	const char *first, *text;

	model_set("inject=lockup");
	CHECK(run(c, render));
	first = agxctl_dump("--json");
	EXPECT_TEXT(member(first, "incident", '{'), "\"cause\": \"lockup\"");

	model_set("inject=fault");
	CHECK_EQ(run(c, render), EIO);
	driver_settle();
	CHECK(!strcmp(agxctl_dump("--json"), first));

	dismiss_dump();
	model_set("inject=fault inject_on=fragment");
	CHECK_EQ(run(c, render), EIO);
	text = agxctl_dump("");
	EXPECT_TEXT(text, "The GPU faulted");
	EXPECT_TEXT(text, "with render command 0");
	EXPECT_TEXT(text, "fragment: running, or free to run (blamed)");
	dismiss_dump();
}

/* Descriptors must not crowd out the rest, nor one client's those that another has running. */
TEST_OF_KIND_IF(dump, of_a_deep_queue, TEST_FAULTING, RECOVERY)
{
	const unsigned int renders = 56, works = 2 * (renders + 1);
	struct client *busy = client_warm(), *last = client_warm();
	struct command render = command_create(busy, RENDER);
	const char *keys;

	model_set("pause=1");
	for (unsigned int i = 0; i < renders; i++)
		submit(busy, busy->queue, render, 0);
	wait_in_flight(renders);
	submit(last, last->queue, command_create(last, RENDER), 0);
	wait_in_flight(renders + 1);
	model_set("trigger=halt");

	EXPECT_TEXT(agxctl_dump(""), "is with the firmware, like the next %u ", renders - 1);
	model_set("pause=0");
	CHECK(!system("agxctl dump --json | grep -oE '\"(missing|descriptor)\":' >" OUTPUT));
	keys = file_read(OUTPUT);
	CHECK_EQ(count_matches(keys, "missing"), works);
	CHECK_LT(count_matches(keys, "descriptor"), works - 2);
	CHECK(strstr(strrchr(keys, 'm'), "descriptor"));
	dismiss_dump();
}

/* A compute command was with the firmware when the device failed. */
static const char *expect_wedge_dump(const char *cause, bool registers_read)
{
	const char *json = agxctl_dump("--json"), *text = agxctl_dump("");

	EXPECT_TEXT(member(json, "incident", '{'), "\"cause\": \"%s\"", cause);
	EXPECT_TEXT(member(json, "outcome", '{'), "\"recovered\": false");
	CHECK_EQ(!strstr(json, "\"fault\": null"), registers_read);
	CHECK_EQ(!strstr(text, "The fault registers were not read"), registers_read);
	CHECK_LE(1, count_matches(member(json, "jobs", '['), "\"state\": \"published\""));
	EXPECT_TEXT(json, COMPUTE_DESCRIPTOR);
	EXPECT_TEXT(text, "given up until a reboot");

	/* The jobs have failed, but the firmware still has their works. */
	EXPECT_TEXT(file_read(debugfs_path("queues")), "engine=\"compute\" state=");
	return text;
}

TEST_OF_KIND(dump, after_a_fault_without_recovery, TEST_FINAL)
{
	if (chip_has(RECOVERY))
		EXPECT_TEXT(expect_wedge_dump("fault", true), "halt_recovery=N");
	else
		EXPECT_TEXT(expect_wedge_dump("lockup", false), "and did not say why");
}

TEST_OF_KIND(dump, after_a_runaway_job, TEST_FINAL)
{
	const char *text = expect_wedge_dump("hang", false);
	const char *incident = member(agxctl_dump("--json"), "incident", '{');

	EXPECT_TEXT(text, "culprit is runaway (pid");
	EXPECT_TEXT(text, "Its compute work never finished");
	EXPECT_TEXT(text, "of bystander (pid");
	EXPECT_TEXT(incident, "\"process\": \"runaway\"");
}

/* Each of three clients had a job with the firmware, and one waiting. */
TEST_OF_KIND(dump, after_a_crash, TEST_FINAL)
{
	const char *text = expect_wedge_dump("crash", false);
	/* To compute. Their renders are with the firmware. */
	unsigned int awaiting_turn = chip_has(LENT_LANES) ? 2 : 0;

	EXPECT_TEXT(text, "The firmware's crash log: ");
	EXPECT_TEXT(text, "Message: ");
	CHECK(!strstr(text, "breaks off") && !strstr(text, "culprit"));
	CHECK_EQ(count_matches(text, "is with the firmware"), 3 - awaiting_turn);
	CHECK_LE(awaiting_turn, count_matches(text, "waits to be given to the firmware"));
	CHECK_EQ(count_matches(text, " 1 of queue "), 3);
}

TEST_OF_KIND_IF(dump, after_a_crash_during_recovery, TEST_FINAL, RECOVERY)
{
	const char *text = expect_wedge_dump("fault", true);

	EXPECT_TEXT(text, "because the firmware crashed");
	EXPECT_TEXT(text, "Message: ");
}

TEST_OF_KIND(dump, after_a_wild_cursor, TEST_FINAL)
{
	EXPECT_TEXT(expect_wedge_dump("protocol", false), "The firmware broke its protocol.");
}

TEST_OF_KIND_IF(dump, after_a_stray_report, TEST_FINAL, FATAL_REPORTS)
{
	dump_after_a_wild_cursor();
}

TEST_OF_KIND_IF(dump, after_a_skipped_job, TEST_FINAL, FATAL_REPORTS)
{
	EXPECT_TEXT(expect_wedge_dump("hang", false), "culprit is skipped (pid");
}

TEST_OF_KIND_IF(dump, after_a_stalled_start, TEST_FINAL, LATE_START)
{
	EXPECT_TEXT(agxctl_dump(""), "because the firmware did not start");
}

TEST_OF_KIND_IF(dump, after_a_crashed_start, TEST_FINAL, LATE_START)
{
	EXPECT_TEXT(EXPECT_TEXT(agxctl_dump(""), "because the firmware crashed"), "Message: ");
}

TEST_OF_KIND_IF(dump, after_the_last_job_number, TEST_FINAL, LENT_LANES)
{
	EXPECT_TEXT(agxctl_dump(""), "because the firmware has run out of job numbers");
}
