// SPDX-License-Identifier: GPL-2.0-only
/* Violations, the record, timers and randomness. */
#include <stdarg.h>
#include <stdlib.h>

#include "core.h"

#define TEXT_SIZE		512
#define MAX_REPORTED		100

void *model_alloc(size_t size)
{
	void *memory = calloc(1, size);

	if (!memory) {
		perror("model");
		abort();
	}
	return memory;
}

/* Without fprintf(), which is slow for the kilobytes of each descriptor. */
void print_hex(FILE *out, const u8 *bytes, size_t size)
{
	static const char digits[] = "0123456789abcdef";

	for (size_t i = 0; i < size; i++) {
		fputc_unlocked(digits[bytes[i] >> 4], out);
		fputc_unlocked(digits[bytes[i] & 0xf], out);
	}
}

static void record(struct model *m, const char *type, const u8 *bytes, size_t size,
		   const char *format, va_list args)
{
	char *json;
	size_t length;
	FILE *out;

	if (!m->machine.trace)
		return;
	out = open_memstream(&json, &length);
	if (!out)
		return;

	fprintf(out, "{\"type\":\"%s\",\"ns\":%lu,", type, m->now);
	vfprintf(out, format, args);
	if (bytes) {
		fputs(",\"hex\":\"", out);
		print_hex(out, bytes, size);
		fputc('"', out);
	}
	fputc('}', out);
	fclose(out);
	m->machine.trace(m->machine.opaque, json);
	free(json);
}

void trace(struct model *m, const char *type, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	record(m, type, NULL, 0, format, args);
	va_end(args);
}

void trace_hex(struct model *m, const char *type, const void *bytes, size_t size,
	       const char *format, ...)
{
	va_list args;

	va_start(args, format);
	record(m, type, bytes, size, format, args);
	va_end(args);
}

static void report_violation(struct model *m, const char *rule, const char *format, va_list args)
{
	char message[TEXT_SIZE], line[TEXT_SIZE + 64];

	vsnprintf(message, sizeof(message), format, args);
	/* The message goes into a JSON string as it is. */
	for (char *c = message; *c; c++)
		if (*c == '"' || *c == '\\' || *c < ' ')
			*c = '\'';

	trace(m, "violation", "\"rule\":\"%s\",\"message\":\"%s\"", rule, message);
	if (++m->violations > MAX_REPORTED)
		return;
	snprintf(line, sizeof(line), "violation: %s: %s%s", rule, message,
		 m->violations == MAX_REPORTED ? " (further violations are only counted)" : "");
	m->machine.report(m->machine.opaque, line);
}

void violation(struct model *m, const char *rule, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	report_violation(m, rule, format, args);
	va_end(args);
}

void fatal(struct model *m, const char *rule, const char *format, ...)
{
	va_list args;

	if (m->dead)
		return;
	va_start(args, format);
	report_violation(m, rule, format, args);
	va_end(args);
	model_crash(m, rule);
}

void model_crash(struct model *m, const char *why)
{
	if (m->dead)
		return;
	m->dead = true;
	trace(m, "crash", "\"why\":\"%s\"", why);
	m->chip->crash(m->state, why);
}

/* SplitMix64, for which every seed is a good one. */
u64 model_random(struct model *m)
{
	u64 z = m->seed += 0x9e3779b97f4a7c15;

	z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
	z = (z ^ z >> 27) * 0x94d049bb133111eb;
	return z ^ z >> 31;
}

void timer_stop(struct model *m, struct timer *timer)
{
	if (timer->armed)
		TAILQ_REMOVE(&m->timers, timer, link);
	timer->armed = false;
}

void timer_start(struct model *m, struct timer *timer, u64 delay_ns)
{
	struct timer *later;

	timer_stop(m, timer);
	/* Never due at once, so that a timer which restarts itself cannot spin. */
	timer->deadline = m->now + MAX(delay_ns, 1);
	timer->armed = true;

	later = TAILQ_FIRST(&m->timers);
	while (later && later->deadline <= timer->deadline)
		later = TAILQ_NEXT(later, link);
	if (later)
		TAILQ_INSERT_BEFORE(later, timer, link);
	else
		TAILQ_INSERT_TAIL(&m->timers, timer, link);
}
