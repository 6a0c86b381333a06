/* SPDX-License-Identifier: GPL-2.0-only */
/* What the validator's cases share: words of the apple9 dialect, and the validator's counts. */
#ifndef GUEST_STREAM_H
#define GUEST_STREAM_H

#include "test.h"

#define WORD_CDM_LINK		0x20000000
#define WORD_CDM_TERMINATE	0x40000000
#define WORD_CDM_BARRIER	0x60000160
#define WORD_CDM_RETURN		0x80000000
#define WORD_VDM_LINK		0x80000000
#define WORD_VDM_TERMINATE	0xc0000000
#define WORD_INVALID		0xe0000000

/* Nothing is bound here, in the render window, unless a case does so. */
#define VA_SPARE		(VA_STREAMS + 64 * SZ_1M)

struct verdicts {
	u64 complete;
	u64 unsettled;
	u64 stopped;
	u64 bad;
	u64 blocks;
	u64 jobs_failed;
};

u64 validator_stat(const char *name);

/* The counts since @start, which is an earlier result or zeroes. */
struct verdicts verdicts_since(struct verdicts start);

static inline struct verdicts verdicts_start(void)
{
	return verdicts_since((struct verdicts){});
}

/* The stream of a command that came from command_create(). */
u32 *stream_words(struct client *c, struct command cmd);
void link_write(u32 *words, enum kind kind, u64 target);
void words_fill(void *cpu, size_t size, u32 word);

/* A mapped object, bound at @va. */
struct bo stream_bo(struct client *c, u64 va, u64 size);

/* Has @cmd walked @times in one job, which then fails for one more walk, a bad one. */
void walk_only(struct client *c, struct command cmd, unsigned int times);

#endif /* GUEST_STREAM_H */
