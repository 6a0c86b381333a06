// SPDX-License-Identifier: GPL-2.0-only
/* Runs the test cases that its arguments name, and prints TAP. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../cases/test.h"

#define CASE_LIMIT_S	(3 * PATIENCE_S)

#define MODEL_DEFAULTS									\
	"pause=0 work_ns=20000 jitter=0 inject=none retire=prompt drop_irq=0 "		\
	"tvb_demand=0 tvb_min_blocks=0 tvb_bad_counter=0 double_events=0 "		\
	"compute_exclusive=0 compute_ns=0 inject_on=any inject_context=0"

static struct {
	const char *name;
	u64 value;
} parameters[] = {
	{ .name = "job_timeout_ms" },
	{ .name = "tvb_max_blocks" },
	{ .name = "tvb_budget_mb" },
	{ .name = "lane_job_limit" },
};

static char *validate;
static struct test *tests, **last_link = &tests;

void test_register(struct test *test)
{
	*last_link = test;
	last_link = &test->next;
}

static bool selects(const char *argument, const struct test *test)
{
	size_t length = strlen(argument);

	if (!strcmp(argument, test->name))
		return true;
	return test->kind <= TEST_FAULTING && !strncmp(argument, test->name, length) &&
	       test->name[length] == '/';
}

static void write_if_present(const char *path, const char *text)
{
	if (!access(path, W_OK))
		file_write(path, "%s", text);
}

static void restore_defaults(void)
{
	model_set(MODEL_DEFAULTS " %s", this_chip()->model_defaults);
	for (size_t i = 0; i < ARRAY_SIZE(parameters); i++)
		param_set(parameters[i].name, parameters[i].value);
	file_write(VALIDATE_PATH, "%s", validate);
	file_write(DRM_DEBUG_PATH, "0");
	write_if_present(debugfs_path("fail_tvb_growth/probability"), "0");
	write_if_present(TRACE_PATH "set_event", "\n");
}

/* Whatever the case left running ends here, so that the next one starts on an idle device. */
static void clean_up(void)
{
	restore_defaults();
	WAIT_UNTIL(!model_get("in_flight"));
	driver_settle();
	model_audit();
}

static bool succeeds(void (*function)(void))
{
	pid_t child = child_fork();
	int status;

	if (!child) {
		alarm(CASE_LIMIT_S);
		function();
		child_exit();
	}
	MUST(waitpid(child, &status, 0));
	if (WIFSIGNALED(status))
		note("ended by a signal: %s", strsignal(WTERMSIG(status)));
	return !status;
}

static bool stayed_level(struct counter counter)
{
	u64 count = counted(counter);

	if (count)
		note("the model counted %llu %s", count, counter.name);
	return !count;
}

static bool run_test(const struct test *test, unsigned int number)
{
	struct counter violations = counter_start("violations"), faults = counter_start("faults");
	bool passed = succeeds(test->run);

	if (test->kind != TEST_FINAL) {
		if (!succeeds(clean_up)) {
			printf("not ok %u - %s\n", number, test->name);
			puts("Bail out! The device did not become idle.");
			exit(EXIT_FAILURE);
		}
		passed &= test->kind == TEST_FAULTING || stayed_level(faults);
	}
	passed &= stayed_level(violations);
	printf("%s %u - %s\n", passed ? "ok" : "not ok", number, test->name);
	return passed;
}

static unsigned int count_selected(const char *argument)
{
	unsigned int count = 0;

	for (const struct test *test = tests; test; test = test->next)
		count += selects(argument, test);
	return count;
}

static int show_help(void)
{
	fputs("usage: agx-test GROUP|GROUP/CASE...\n"
	      "       agx-test --list\n", stderr);
	return 2;
}

int main(int argc, char **argv)
{
	unsigned int planned = 0, number = 0;
	bool passed = true;

	setlinebuf(stdout);
	if (argc == 2 && !strcmp(argv[1], "--list")) {
		for (const struct test *test = tests; test; test = test->next)
			puts(test->name);
		return EXIT_SUCCESS;
	}

	for (int i = 1; i < argc; i++) {
		if (!count_selected(argv[i])) {
			fprintf(stderr, "agx-test: no group or case is called %s\n", argv[i]);
			return show_help();
		}
		planned += count_selected(argv[i]);
	}
	if (!planned)
		return show_help();

	printf("1..%u\n", planned);
	device_minor();
	for (size_t i = 0; i < ARRAY_SIZE(parameters); i++)
		parameters[i].value = param_get(parameters[i].name);
	validate = strdup(file_read(VALIDATE_PATH));

	for (int i = 1; i < argc; i++) {
		for (const struct test *test = tests; test; test = test->next) {
			if (!selects(argv[i], test))
				continue;
			if (chip_has(test->needs))
				passed &= run_test(test, ++number);
			else
				printf("ok %u - %s # SKIP %s\n", ++number, test->name,
				       trait_absence(test->needs));
		}
	}
	return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
