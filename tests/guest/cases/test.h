/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What test cases are made of. Each case runs in a process of its own, so it
 * need not clean up: the runner restores the model's options and the driver's
 * parameters, and fails the case on any violation or GPU fault.
 */
#ifndef GUEST_TEST_H
#define GUEST_TEST_H

#include <syslog.h>

#include "control.h"
#include "job.h"
#include "system.h"

enum test_kind {
	/* Runs with the rest of its group. */
	TEST_ORDINARY,
	/* The same, and faults the GPU on purpose. */
	TEST_FAULTING,
	/* Needs a boot with certain options, so it runs only when named in full. */
	TEST_SPECIAL,
	/* The same, and leaves the device wedged, so nothing can follow it. */
	TEST_FINAL,
};

struct test {
	const char *name;
	enum test_kind kind;
	enum trait needs;
	void (*run)(void);
	struct test *next;
};

void test_register(struct test *test);

/* On a chip that lacks the trait @needs, the runner skips the case and says why. */
#define TEST_OF_KIND_IF(group, name, kind, needs)					\
	static void group##_##name(void);						\
	static void __attribute__((constructor)) register_##group##_##name(void)	\
	{										\
		static struct test test = {						\
			#group "/" #name, kind, needs, group##_##name, NULL		\
		};									\
											\
		test_register(&test);							\
	}										\
	static void group##_##name(void)

#define TEST_OF_KIND(group, name, kind)	TEST_OF_KIND_IF(group, name, kind, ANY_CHIP)
#define TEST_IF(group, name, needs)	TEST_OF_KIND_IF(group, name, TEST_ORDINARY, needs)
#define TEST(group, name)		TEST_IF(group, name, ANY_CHIP)

#define DRM_DEBUG_PATH		"/sys/module/drm/parameters/debug"
#define VALIDATE_PATH		"/sys/module/agx/parameters/validate"
#define TRACE_PATH		"/sys/kernel/tracing/"

/* No object of any kind has this id or handle. */
#define UNKNOWN_ID		0x7654321
/* No process has memory here. */
#define BAD_POINTER		0x1000

/* Turns the driver's debug messages on. debug_expect() turns them off again. */
int debug_open(void);

/* One of the '|'-separated @fields must be a word of the messages. Of "a.b", "b" is enough. */
void debug_expect(int log, const char *fields);

/* The ioctl gives @error, names the field, and changes neither @arg nor the driver's memory. */
void expect_refusal(struct client *c, unsigned long request, void *arg, int error,
		    const char *fields);

/* The same for a submit, which must also leave its out-syncs alone and run nothing. */
void expect_job_refusal(struct client *c, const struct job *job, int error, const char *fields);

/* Makes one field of a valid argument @good bad. */
#define REFUSE(c, id, good, field, value, error)					\
	do {										\
		typeof(good) bad = (good);						\
											\
		context("%s.%s = %s", #id, #field, #value);				\
		bad.field = (value);							\
		expect_refusal(c, DRM_IOCTL_ASAHI_##id, &bad, error, #field);		\
	} while (0)

#define ACCEPT(c, id, arg)	CHECK_EQ(try_ioctl((c)->fd, DRM_IOCTL_ASAHI_##id, arg), 0)

/* These map an object, or a new one, and start each page with page_tag(@tag, its index). */
void bo_tag(struct client *c, struct bo *bo, u32 tag);
struct bo tagged_bo(struct client *c, unsigned int pages, u32 tag, u32 flags);

static inline u64 page_tag(u32 tag, u32 page)
{
	return (u64)tag << 32 | page;
}

/* Runs a command of this client, after which the next two see its address space. */
void gpu_enter(struct client *c);

/* The GPU finds @value at @va, with @rights of "r", "w" or "rw". */
void expect_gpu_word(u64 va, u64 value, const char *rights);
void expect_gpu_hole(u64 va);
bool gpu_reaches(u64 va);

/* The command with timestamps at index @first ended before the one at @second started. */
void expect_ran_before(const struct stamps *stamps, size_t first, size_t second);

/* Runs one command of each kind, so that the VM has all that it builds on first use. */
struct client *client_warm(void);

/*
 * These add a command that a paused firmware is given at once: a serial one, or, where the host
 * would hold that back, one with no barrier.
 */
void job_add_ahead(struct job *job, struct command cmd);
u32 submit_ahead(struct client *c, struct command cmd);

/* A render that is well-formed, but that the chip's back end will not run. */
struct command doomed(struct client *c);

/* Where lanes are lent, the first render has one to itself, and holds up all others. */
void pass_first_render(void);

/* The model's counter for the works of a queue with this priority. */
const char *priority_counter(enum drm_asahi_priority priority);

/* Waits until the paused model holds @commands. */
void wait_in_flight(u64 commands);

/* The same for serial commands of alternating kinds, of which some chips get only the first. */
void wait_serial_in_flight(u64 commands);

/* The device has failed for good, and has said so in the @log. */
void expect_wedged(struct client *c, int log);

/* Records the space-separated trace @events. trace_stop() returns the record. */
void trace_start(const char *events);
const char *trace_stop(void);

/* A counter of the model, read as its increase since counter_start(). */
struct counter {
	const char *name;
	u64 start;
};

static inline struct counter counter_start(const char *name)
{
	return (struct counter){ name, model_get(name) };
}

static inline u64 counted(struct counter counter)
{
	return model_get(counter.name) - counter.start;
}

#endif /* GUEST_TEST_H */
