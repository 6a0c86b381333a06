// SPDX-License-Identifier: GPL-2.0-only
/*
 * A flat profile. It samples by the clock, since QEMU reports an overflow of the instruction
 * counter only at the next exception. A sample is an interrupt, so code that runs with interrupts
 * masked is put down to the function that unmasks them. The idle task is left out, and with it the
 * interrupts that wake it.
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/perf_event.h>

#include "bench.h"

/* About the least that the kernel allows, and a prime, so as not to keep step with a loop. */
#define PERIOD_NS	10007
#define RING_SIZE	(4 * SZ_1M)
#define MAX_SYMBOLS	400000
#define LINES		150

struct symbol {
	u64 address;
	char *name;
	unsigned int samples;
};

struct sample {
	struct perf_event_header header;
	u64 address;
};

static struct symbol *symbols;
static size_t symbol_count;
static struct perf_event_mmap_page *ring;
static int sampler;

static int by_address(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	return (a->address > b->address) - (a->address < b->address);
}

void profile_enable(void)
{
	FILE *file = fopen("/proc/kallsyms", "re");
	char line[512], *end;

	symbols = calloc(MAX_SYMBOLS, sizeof(*symbols));
	CHECK(file && symbols);
	symbols[symbol_count++].name = "(user space)\n";

	/* A line is "ADDRESS TYPE NAME". */
	while (fgets(line, sizeof(line), file)) {
		u64 address = strtoull(line, &end, 16);

		CHECK_LT(symbol_count, MAX_SYMBOLS);
		if (strchr("tTwW", end[1]))
			symbols[symbol_count++] = (struct symbol){ address, strdup(end + 3), 0 };
	}
	fclose(file);
	qsort(symbols, symbol_count, sizeof(*symbols), by_address);

	/* The kernel would take so many samples for a runaway, and throttle them. */
	file_write("/proc/sys/kernel/perf_event_max_sample_rate", "1000000");
	file_write("/proc/sys/kernel/perf_cpu_time_max_percent", "0");
}

bool profile_start(void)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.sample_period = PERIOD_NS,
		.sample_type = PERF_SAMPLE_IP,
		.exclude_idle = 1,
	};

	if (!symbols)
		return false;

	/* Jobs that all take the same time would fall into step with the samples. */
	model_set("jitter=1");
	sampler = MUST(syscall(SYS_perf_event_open, &attr, -1, 0, -1, PERF_FLAG_FD_CLOEXEC));
	ring = mmap(NULL, getpagesize() + RING_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED,
		    sampler, 0);
	CHECK(ring != MAP_FAILED);
	return true;
}

static struct symbol *symbol_at(u64 address)
{
	size_t low = 0, high = symbol_count;

	while (high - low > 1) {
		size_t middle = (low + high) / 2;

		if (symbols[middle].address <= address)
			low = middle;
		else
			high = middle;
	}
	return &symbols[low];
}

static struct symbol *busiest_symbol(void)
{
	struct symbol *busiest = symbols;

	for (size_t i = 0; i < symbol_count; i++) {
		if (symbols[i].samples > busiest->samples)
			busiest = &symbols[i];
	}
	return busiest;
}

void profile_stop(void)
{
	const struct sample *sample;
	unsigned int total = 0;

	MUST(ioctl(sampler, PERF_EVENT_IOC_DISABLE, 0));
	model_set("jitter=0");
	for (u64 at = 0; at < ring->data_head; at += sample->header.size) {
		sample = (void *)ring + ring->data_offset + at;
		if (sample->header.type == PERF_RECORD_SAMPLE) {
			symbol_at(sample->address)->samples++;
			total++;
		}
	}
	MUST(munmap(ring, getpagesize() + RING_SIZE));
	close(sampler);

	printf("\n%u samples\n", total);
	for (int i = 0; i < LINES; i++) {
		struct symbol *symbol = busiest_symbol();

		if (symbol->samples)
			printf("%5.1f%% %s", 100.0 * symbol->samples / total, symbol->name);
		symbol->samples = 0;
	}
	for (size_t i = 0; i < symbol_count; i++)
		symbols[i].samples = 0;
}
