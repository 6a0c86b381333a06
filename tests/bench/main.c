// SPDX-License-Identifier: GPL-2.0-only
/* Measures each row in a process of its own, and prints the table. */
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"

#define JSON_PATH	"bench.json"
#define NO_TARGET	(-1)

enum row_kind {
	/* Instructions, whose ratio to the floor's must not exceed the target. */
	AGAINST_FLOOR,
	/* The same against the driver's own in a smaller case, in either direction. */
	AGAINST_ITSELF,
	/* A number that must not exceed the target. */
	COUNT,
	/* Only on the M4. The A18 Pro has a doorbell for each render, and a TLB for each lane. */
	M4_COUNT,
};

static const struct row {
	const char *name;
	struct result (*measure)(void);
	enum row_kind kind;
	double target;
	const char *what;
} rows[] = {
	/* First, before other rows have made what the driver never frees. */
	{ "busy_client_kib", count_busy_client_kib, COUNT, NO_TARGET,
	  "held for one client that renders and computes" },
	{ "idle_client_kib", count_idle_client_kib, COUNT, NO_TARGET,
	  "held for a client that has submitted nothing" },
	{ "open_kib", count_open_kib, COUNT, 256, "held for an open file with a VM" },
	{ "compute", measure_compute, AGAINST_FLOOR, 1.5,
	  "submit to signalled fence, one command" },
	{ "render", measure_render, AGAINST_FLOOR, 2, "the same for a 1080p render" },
	{ "batch", measure_batch, AGAINST_FLOOR, 0.5, "one command of 64, against one job" },
	{ "chain", measure_chain, AGAINST_FLOOR, 1.5, "one link of a chain between two queues" },
	{ "bind", measure_bind, AGAINST_FLOOR, 1.5, "one page of 1,000, in a full VM" },
	{ "bind_scattered", measure_bind_scattered, AGAINST_FLOOR, 1.5,
	  "the same into gaps all over that VM" },
	{ "bind_large", measure_bind_large, AGAINST_FLOOR, 1.2, "create and bind a large buffer" },
	{ "submit_mappings", measure_submit_mappings, AGAINST_ITSELF, 1.1,
	  "two jobs in a full VM, against 100 buffers" },
	{ "submit_clients", measure_submit_clients, AGAINST_ITSELF, 1.1,
	  "two jobs among many clients, against alone" },
	{ "bind_offset", measure_bind_offset, AGAINST_ITSELF, 1.1,
	  "a page at a buffer's end, against its start" },
	{ "bind_size", measure_bind_size, AGAINST_ITSELF, 1.1,
	  "a page of a large buffer, against a small one" },
	{ "doorbells", count_doorbells, M4_COUNT, 1, "for a batch of one kind and priority" },
	{ "submit_pages", count_submit_pages, COUNT, 0, "pages allocated in 100 steady submits" },
	{ "submit_tlb", count_submit_tlb, COUNT, 0, "TLB invalidations in the same" },
	{ "bind_tlb", count_bind_tlb, M4_COUNT, 1, "TLB invalidations in a call of 1,000 binds" },
	{ "idle_wakeups", count_idle_wakeups, COUNT, 0, "timers and workers in 10 idle seconds" },
	{ "crowd_stalled", count_crowd_stalled, COUNT, 0,
	  "clients of a busy crowd whose jobs fail" },
	{ "crowd_client_kib", count_crowd_client_kib, COUNT, NO_TARGET,
	  "held for each client of that crowd" },
	{ "compositor_wait", count_compositor_wait, COUNT, 2,
	  "compute jobs that a frame waits for" },
};

static const struct sizes check_sizes = { 100, 4000, 16 * SZ_1M, 8 };
struct sizes sizes = { 1000, 100000, 256 * SZ_1M, 256 };

struct client *subject_open(enum subject subject)
{
	struct client *c;

	if (subject == DRIVER)
		return client_open();

	/* The floor is sent the same commands, but never looks at them or at their streams. */
	c = calloc(1, sizeof(*c));
	CHECK(c);
	c->fd = render_node_open("floor");
	c->heap_next = VA_HEAP;
	c->streams = (struct bo){ .size = SZ_1M, .cpu = shared_alloc(SZ_1M) };
	return c;
}

static struct result measure(const struct row *row)
{
	struct result *result = shared_alloc(sizeof(*result));
	pid_t child;

	model_set("work_ns=%d compute_ns=0 compute_exclusive=0", WORK_NS);
	file_write("/sys/module/floor/parameters/work_ns", "%d", WORK_NS);

	child = child_fork();
	if (!child) {
		context("%s", row->name);
		*result = row->measure();
		child_exit();
	}
	child_join(child);
	WAIT_UNTIL(!driver_stat("queues"));
	driver_settle();
	return *result;
}

static double ratio_of(struct result result)
{
	return (double)result.value / result.baseline;
}

static bool is_count(const struct row *row)
{
	return row->kind == COUNT || row->kind == M4_COUNT;
}

static bool has_target(const struct row *row)
{
	return row->target != NO_TARGET && (row->kind != M4_COUNT || this_chip()->generation == 16);
}

static bool meets_target(const struct row *row, struct result result)
{
	if (is_count(row))
		return !has_target(row) || result.value <= row->target;

	return ratio_of(result) <= row->target &&
	       (row->kind == AGAINST_FLOOR || 1 / ratio_of(result) <= row->target);
}

static void print_row(const struct row *row, struct result result)
{
	printf("%-16s %10llu ", row->name, result.value);
	if (is_count(row))
		printf("%16s ", "");
	else
		printf("%10llu %5.2f ", result.baseline, ratio_of(result));

	if (!has_target(row))
		printf("%13s", "");
	else
		printf("%6g %-6s", row->target, meets_target(row, result) ? "met" : "MISSED");
	printf(" %s\n", row->what);
}

static void write_json(const struct result *results)
{
	FILE *file = fopen(JSON_PATH, "we");

	CHECK(file);
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		fprintf(file, "%s\n  \"%s\": {\"driver\": %llu, ", i ? "," : "{", rows[i].name,
			results[i].value);
		if (is_count(&rows[i]))
			fputs("\"floor\": null, \"ratio\": null}", file);
		else
			fprintf(file, "\"floor\": %llu, \"ratio\": %.3f}", results[i].baseline,
				ratio_of(results[i]));
	}
	fputs("\n}\n", file);
	CHECK(!fclose(file));
}

/* So few jobs say too little about the ratios to the floor, which only have to exist. */
static int check_all(void)
{
	bool passed = true;

	sizes = check_sizes;
	printf("1..%zu\n", ARRAY_SIZE(rows));
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		struct result result = measure(&rows[i]);
		bool ok = rows[i].kind == AGAINST_FLOOR ? result.value && result.baseline :
							  meets_target(&rows[i], result);

		fputs("# ", stdout);
		print_row(&rows[i], result);
		printf("%s %zu - bench/%s\n", ok ? "ok" : "not ok", i + 1, rows[i].name);
		passed &= ok;
	}
	return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

static const struct row *find_row(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		if (!strcmp(rows[i].name, name))
			return &rows[i];
	}

	fprintf(stderr, "agx-bench: no row is called '%s'; there are:", name);
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		fprintf(stderr, " %s", rows[i].name);
	fputc('\n', stderr);
	exit(2);
}

static int show_help(FILE *stream)
{
	fputs("usage: tests/bench/run [--profile] [ROW]...\n"
	      "       tests/bench/run --check\n\n"
	      "Measures the named rows, or measures all and writes build/bench.json.\n\n"
	      "  --profile  print the functions in which each count was spent\n"
	      "  --check    run every row at tiny sizes, and print TAP\n", stream);
	return stream == stdout ? EXIT_SUCCESS : 2;
}

int main(int argc, char **argv)
{
	static const struct option options[] = {
		{ .name = "check", .val = 'c' },
		{ .name = "help", .val = 'h' },
		{ .name = "profile", .val = 'p' },
		{}
	};
	struct result results[ARRAY_SIZE(rows)];
	bool profile = false;
	int option;

	setlinebuf(stdout);
	while ((option = getopt_long(argc, argv, "h", options, NULL)) != -1) {
		if (option == 'c' && argc == 2)
			return check_all();
		if (option != 'p')
			return show_help(option == 'h' ? stdout : stderr);
		profile = true;
	}
	for (int i = optind; i < argc; i++)
		find_row(argv[i]);
	if (profile)
		profile_enable();

	printf("%-16s %10s %10s %5s %6s\n", "name", "driver", "baseline", "ratio", "target");
	for (int i = optind; i < argc; i++)
		print_row(find_row(argv[i]), measure(find_row(argv[i])));
	if (optind < argc)
		return EXIT_SUCCESS;

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		results[i] = measure(&rows[i]);
		print_row(&rows[i], results[i]);
	}
	write_json(results);
	return EXIT_SUCCESS;
}
