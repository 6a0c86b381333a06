// SPDX-License-Identifier: GPL-2.0-only
/* Draws the conclusions from a coredump, in plain words. */
#include <inttypes.h>

#include "dump.h"

/* The fault registers give an address to this many bytes. */
#define FAULT_GRANULE	64
/* No VM can map anything below this. */
#define FIRST_ADDRESS	0x4000

__printf(2, 3) static void add_notice(struct list *out, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	list_add(out, text_of_args(format, args));
	va_end(args);
}

struct command_id dump_command_of(const struct dump_section *section)
{
	return (struct command_id){
		.job = dump_field(section, "job") ? dump_text(section, "job") : NULL,
		.index = dump_number(section, "command"),
	};
}

bool dump_is_about(const struct dump_section *section, struct command_id command)
{
	return dump_is(section, "job", command.job) &&
	       dump_number(section, "command") == command.index;
}

/* The first part of the blamed command that its engine has not finished. */
static const struct dump_section *blamed_work(const struct dump *dump)
{
	struct command_id blamed = dump_command_of(dump->first[AGX_DUMP_INCIDENT]);

	dump_for_each(work, dump, AGX_DUMP_WORK)
		if (dump_is_about(work, blamed) && !dump_is(work, "state", "finished"))
			return work;

	return NULL;
}

static void explain_blame(const struct dump_section *incident, struct list *out)
{
	if (!dump_field(incident, "job")) {
		add_notice(out, "No job can be blamed.");
		return;
	}

	add_notice(out, "The likeliest culprit is %s (pid %" PRId64 "), with %s command %" PRId64
		   " of job %s.", dump_text(incident, "process"), dump_number(incident, "pid"),
		   dump_text(incident, "kind"), dump_number(incident, "command"),
		   dump_text(incident, "job"));
}

static const struct dump_section *range_at(const struct dump *dump, enum agx_dump_type type,
					   uint64_t address)
{
	dump_for_each(range, dump, type)
		if (dump_number(range, "start") <= address && address < dump_number(range, "end"))
			return range;

	return NULL;
}

static void explain_hole(const struct dump *dump, uint64_t address, struct list *out)
{
	const struct dump_section *below = NULL;

	/* They come in the order of their addresses. */
	dump_for_each(mapping, dump, AGX_DUMP_MAPPING)
		if (dump_number(mapping, "end") <= address)
			below = mapping;

	add_notice(out, "The process has nothing mapped there. Look for a buffer that was freed or unbound too soon, or is too small.");
	if (below)
		add_notice(out, "The nearest mapping below ends %" PRIu64 " bytes earlier.",
			   address - dump_number(below, "end"));
}

static void explain_address(const struct dump *dump, const struct dump_section *fault,
			    struct list *out)
{
	const struct dump_section *incident = dump->first[AGX_DUMP_INCIDENT];
	const struct dump_section *vm = dump->first[AGX_DUMP_VM];
	uint64_t address = dump_number(fault, "address");
	const struct dump_section *mapping = range_at(dump, AGX_DUMP_MAPPING, address);

	if (address / FAULT_GRANULE == dump_number(incident, "stream") / FAULT_GRANULE)
		add_notice(out, "The address is the start of that command's control stream.");

	if (address < FIRST_ADDRESS)
		add_notice(out, "So low an address suggests a null pointer.");
	else if (range_at(dump, AGX_DUMP_KERNEL_RANGE, address))
		add_notice(out, "The address is in a range that the kernel keeps for its own buffers. The command may have outgrown them, or this is a bug in the driver.");
	else if (mapping && dump_is(fault, "reason", "unmapped"))
		add_notice(out, "A buffer was mapped there by the time of the dump. Either it was bound too late, or this is a bug in the driver.");
	else if (mapping)
		add_notice(out, "The address is in a mapping whose access is '%s'.",
			   dump_text(mapping, "access"));
	else if (dump_number(vm, "closed"))
		add_notice(out, "The process had exited or destroyed its VM, so its mappings may have gone since.");
	else if (vm)
		explain_hole(dump, address, out);
}

static void explain_fault(const struct dump *dump, struct list *out)
{
	const struct dump_section *fault = dump->first[AGX_DUMP_FAULT];
	const struct dump_section *work = blamed_work(dump);

	add_notice(out, "The GPU faulted on a %s at 0x%" PRIx64 ": %s (unit 0x%" PRIx64 ").",
		   dump_text(fault, "access"), dump_number(fault, "address"),
		   dump_text(fault, "reason"), dump_number(fault, "unit"));
	explain_blame(dump->first[AGX_DUMP_INCIDENT], out);

	if (work && dump_number(work, "context") == dump_number(fault, "context"))
		explain_address(dump, fault, out);
	else if (work)
		add_notice(out, "That is a guess: no job ran in the fault's context, %" PRId64 ".",
			   dump_number(fault, "context"));
}

static void explain_lockup(const struct dump *dump, struct list *out)
{
	add_notice(out, "The firmware halted the GPU%s.",
		   dump->first[AGX_DUMP_FAULT] ? " with no fault recorded, as on a lock-up" :
		   ", and did not say why");
	explain_blame(dump->first[AGX_DUMP_INCIDENT], out);
}

static void explain_hang(const struct dump *dump, struct list *out)
{
	const struct dump_section *work = blamed_work(dump);

	add_notice(out, "The GPU hung: work did not finish in time, with job_timeout_ms at %s.",
		   dump_text(dump->first[AGX_DUMP_PARAMETERS], "job_timeout_ms"));
	explain_blame(dump->first[AGX_DUMP_INCIDENT], out);

	if (!work)
		add_notice(out, "No engine had anything left to run, so the firmware has stopped reporting.");
	else if (!dump_is(work, "state", "runnable"))
		add_notice(out, "That command was itself waiting for another, which points to the firmware or the driver.");
	else if (dump_is(work, "engine", "fragment"))
		add_notice(out, "Its fragment work never finished. Either a shader does not end or needs a longer job_timeout_ms, or the firmware never started it, a stall whose cause is unknown.");
	else
		add_notice(out, "Its %s work never finished. Look for a shader that does not end; if it only needs longer, raise job_timeout_ms.",
			   dump_text(work, "engine"));
}

static void explain_crash(const struct dump *dump, struct list *out)
{
	add_notice(out, "The firmware crashed. It names no job, and the driver is likelier to be at fault than any program.");
	if (!dump->first[AGX_DUMP_CRASH_LOG])
		add_notice(out, "No crash log arrived.");
}

static void explain_outcome(const struct dump_section *outcome, struct list *out)
{
	if (dump_number(outcome, "recovered"))
		add_notice(out, "The GPU recovered, and went on with other jobs.");
	else if (outcome)
		add_notice(out, "The GPU was given up until a reboot, because %s.",
			   dump_text(outcome, "state"));

	if (dump_number(outcome, "omitted_sections"))
		add_notice(out, "The dump had no room for %" PRId64 " more sections.",
			   dump_number(outcome, "omitted_sections"));
}

static void explain_cause(const struct dump *dump, struct list *out)
{
	const struct dump_section *incident = dump->first[AGX_DUMP_INCIDENT];

	if (dump_is(incident, "cause", "fault"))
		explain_fault(dump, out);
	else if (dump_is(incident, "cause", "lockup"))
		explain_lockup(dump, out);
	else if (dump_is(incident, "cause", "hang"))
		explain_hang(dump, out);
	else if (dump_is(incident, "cause", "crash"))
		explain_crash(dump, out);
	else if (dump_is(incident, "cause", "protocol"))
		add_notice(out, "The firmware broke its protocol. The kernel log says how.");
	else
		add_notice(out, "The cause is given as '%s'.", dump_text(incident, "cause"));
}

struct list dump_explain(const struct dump *dump)
{
	struct list out = {};

	explain_cause(dump, &out);
	if (!dump_number(dump->first[AGX_DUMP_INCIDENT], "registers_read"))
		add_notice(&out, "The fault registers were not read, since that is safe only on an M4, while its firmware is halted.");
	explain_outcome(dump->first[AGX_DUMP_OUTCOME], &out);
	if (dump->unknown)
		add_notice(&out, "A newer agxctl would show %zu more parts of this dump.",
			   dump->unknown);

	return out;
}
