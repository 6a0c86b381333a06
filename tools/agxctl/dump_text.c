// SPDX-License-Identifier: GPL-2.0-only
/* A coredump as text: the explanation, and then the evidence, without descriptors. */
#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "dump.h"

#define WIDTH		80
#define RECORD_BYTES	20

/* A value of the dump, and what it means. A list ends with an empty one. */
struct meaning {
	const char *value;
	const char *words;
};

static const struct meaning job_states[] = {
	{ "waiting_for_slots", "waits for slots that other jobs hold" },
	{ "waiting_for_room", "waits to be given to the firmware" },
	{ "published", "is with the firmware" },
	{ "finished", "has finished, and waits for the jobs before it" },
	{}
};

static const struct meaning work_states[] = {
	{ "runnable", "running, or free to run" },
	{ "blocked", "held by a barrier" },
	{}
};

static const struct meaning missing_signs[] = {
	{ "report_stamp", "finished, but not reported" },
	{ "end_time", "finished, but without its end time" },
	{ "status", "finished; the other half of its render has not" },
	{ "report", "finished, but not reported" },
	{ "notifier", "finished, but still on the firmware's list" },
	{ "lane", "finished, but its lane has not moved on" },
	{ "ring", "finished, but its ring has not moved on" },
	{}
};

static const char *in_words(const struct meaning *meanings, const char *value,
			    const char *otherwise)
{
	for (; meanings->value; meanings++)
		if (equal(meanings->value, value))
			return meanings->words;

	return otherwise;
}

static void print_paragraph(const char *text)
{
	while (strnlen(text, WIDTH + 1) > WIDTH) {
		const char *space = memrchr(text, ' ', WIDTH + 1) ?: strchr(text, ' ');

		if (!space)
			break;
		printf("%.*s\n", (int)(space - text), text);
		text = space + 1;
	}
	puts(text);
}

static void print_heading(const char *heading, bool any)
{
	printf("\n%s:%s\n", heading, any ? "" : " none");
}

static void print_origin(const struct dump *dump)
{
	const struct dump_section *incident = dump->first[AGX_DUMP_INCIDENT];
	const struct dump_section *device = dump->first[AGX_DUMP_DEVICE];
	time_t time = dump_number(incident, "time");
	char date[64] = "an impossible date";
	struct tm parts;

	if (gmtime_r(&time, &parts))
		strftime(date, sizeof(date), "%F %T UTC", &parts);

	printf("\nTaken at %s, %" PRIu64 " s after boot.\n", date,
	       dump_number(incident, "uptime_ms") / 1000);
	printf("%s, revision 0x%" PRIx64 "; Linux %s; agx %s.\n", dump_text(device, "chip"),
	       dump_number(device, "revision"), dump_text(device, "kernel"),
	       dump_text(device, "driver"));
}

/* A work's barriers come before it, among those of any works that the dump had no room for. */
static bool precedes(const struct dump_section *barrier, const struct dump_section *work)
{
	return barrier && barrier->position < work->position;
}

/* @barrier is the first after the previous work. */
static void print_work(const struct dump_section *work, const struct dump_section *barrier,
		       struct command_id blamed)
{
	const char *state = dump_text(work, "state"), *engine = dump_text(work, "engine");
	struct command_id command = dump_command_of(work);

	if (dump_is(work, "state", "finished"))
		state = in_words(missing_signs, dump_text(work, "missing"), state);

	printf("  %s, command %" PRId64 ", %s: %s", dump_text(work, "job"), command.index,
	       engine, in_words(work_states, state, state));

	for (; precedes(barrier, work); barrier = barrier->next)
		if (dump_is_about(barrier, command) && dump_is(barrier, "engine", engine) &&
		    !dump_number(barrier, "met"))
			printf("; needs %s work", dump_text(barrier, "waits_for"));

	puts(dump_is_about(work, blamed) ? " (blamed)" : "");
}

/* Whether the next is the same queue's, in the same state. */
static bool job_repeats(const struct dump_section *job)
{
	const char *name = dump_text(job, "job");

	return job->next && dump_is(job->next, "state", dump_text(job, "state")) &&
	       !strncmp(dump_text(job->next, "job"), name, strcspn(name, ":") + 1);
}

static void print_jobs(const struct dump *dump)
{
	print_heading("Unfinished jobs", dump->first[AGX_DUMP_JOB]);
	dump_for_each(job, dump, AGX_DUMP_JOB) {
		const char *state = dump_text(job, "state");
		size_t more = 0;

		printf("  %s of %s (pid %" PRId64 ") %s", dump_text(job, "job"),
		       dump_text(job, "process"), dump_number(job, "pid"),
		       in_words(job_states, state, state));
		for (; job_repeats(job); job = job->next)
			more++;
		puts(more ? text_of(", like the next %zu", more) : "");
	}
}

static void print_held_back(const struct dump *dump)
{
	const char *heading = "\nJobs that had not been started, for want of a fence or a slot:\n";

	dump_for_each(queue, dump, AGX_DUMP_QUEUE) {
		uint64_t held = dump_number(queue, "submitted") - dump_number(queue, "run");

		if (!held)
			continue;

		printf("%s  %" PRIu64 " of queue %" PRId64 " (pid %" PRId64 ")\n", heading, held,
		       dump_number(queue, "queue"), dump_number(queue, "pid"));
		heading = "";
	}
}

static void print_works(const struct dump *dump)
{
	struct command_id blamed = dump_command_of(dump->first[AGX_DUMP_INCIDENT]);
	const struct dump_section *barrier = dump->first[AGX_DUMP_BARRIER];
	size_t queued = 0;

	print_heading("Work that the firmware held", dump->first[AGX_DUMP_WORK]);
	dump_for_each(work, dump, AGX_DUMP_WORK) {
		if (dump_is(work, "state", "queued"))
			queued++;
		else
			print_work(work, barrier, blamed);

		while (precedes(barrier, work))
			barrier = barrier->next;
	}
	if (queued)
		printf("  and %zu more, behind those\n", queued);
}

static void print_mappings(const struct dump *dump)
{
	const struct dump_section *vm = dump->first[AGX_DUMP_VM];

	if (!vm)
		return;

	printf("\nThe culprit's mappings around its %s, of %" PRId64 " in all:\n",
	       dump_field(dump->first[AGX_DUMP_FAULT], "address") ? "fault" : "control stream",
	       dump_number(vm, "mappings"));
	dump_for_each(mapping, dump, AGX_DUMP_MAPPING)
		printf("  0x%011" PRIx64 " to 0x%011" PRIx64 " %s%s\n",
		       dump_number(mapping, "start"), dump_number(mapping, "end"),
		       dump_text(mapping, "access"),
		       dump_number(mapping, "imported") ? ", imported" : "");
}

static void print_rings(const struct dump *dump)
{
	puts("\nRings that have been used:");
	dump_for_each(ring, dump, AGX_DUMP_RING) {
		bool exact = dump_field(ring, "read");
		uint64_t read = dump_number(ring, exact ? "read" : "read_last_seen");

		if (!read && !dump_number(ring, "write"))
			continue;

		printf("  %-11s written by the %s up to %" PRId64 ", %sread up to %" PRId64 "\n",
		       dump_text(ring, "name"), dump_text(ring, "writer"),
		       dump_number(ring, "write"), exact ? "" : "last seen ", read);
	}
}

static void print_events(const struct dump *dump)
{
	puts("\nThe firmware's latest events, oldest first:");
	dump_for_each(record, dump, AGX_DUMP_RECORD) {
		const struct dump_field *bytes = dump_field(record, "bytes");

		if (!bytes || !dump_is(record, "ring", "event"))
			continue;

		printf("  %3" PRId64 " %-11s", dump_number(record, "index"),
		       dump_text(record, "type"));
		for (size_t i = 0; i < bytes->size && i < RECORD_BYTES; i++)
			printf(i % 4 ? "%02x" : " %02x", ((const unsigned char *)bytes->value)[i]);
		putchar('\n');
	}
}

static void print_parameters(const struct dump_section *parameters)
{
	if (!parameters)
		return;

	puts("\nModule parameters:");
	for (const struct dump_field *field = parameters->fields; field; field = field->next)
		printf("  %s=%s\n", field->name, field->printable ?: "?");
}

void dump_print_text(const struct dump *dump)
{
	struct list explanation = dump_explain(dump), crash_log = dump_decode_crash_log(dump);

	list_for_each(paragraph, explanation)
		print_paragraph(paragraph);
	print_origin(dump);

	if (crash_log.count)
		printf("\nThe firmware's crash log:\n  %s\n", list_join(crash_log, "\n  "));

	print_jobs(dump);
	print_held_back(dump);
	print_works(dump);
	print_mappings(dump);
	print_rings(dump);
	print_events(dump);
	print_parameters(dump->first[AGX_DUMP_PARAMETERS]);
}
