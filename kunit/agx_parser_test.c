// SPDX-License-Identifier: GPL-2.0-only

#include <linux/sizes.h>

#include "kunit/agx_vector.h"
#include "uapi/agx_parser.c"

#define NONE	DRM_ASAHI_BARRIER_NONE

/**
 * struct submit - a command buffer, and what the parser makes of it
 * @size: how much of @bytes is in use
 * @bytes: the buffer
 * @count: how many commands were found
 * @offset: where the fault was
 * @commands: what was found
 */
struct submit {
	size_t size;
	u8 bytes[SZ_8K];
	unsigned int count;
	size_t offset;
	struct agx_command commands[AGX_MAX_COMMANDS];
};

static const struct drm_asahi_cmd_render a_render = {
	.width_px = 1, .height_px = 1, .layers = 1, .samples = 1,
	.utile_width_px = 32, .utile_height_px = 32,
};

static int submit_init(struct kunit *test)
{
	test->priv = agx_alloc_zeroed(test, sizeof(struct submit));
	return 0;
}

/* Returns the payload, which is zeroed. */
static void *add(struct submit *submit, u16 type, u16 size, u16 vdm_barrier, u16 cdm_barrier)
{
	const struct drm_asahi_cmd_header header = { type, size, vdm_barrier, cdm_barrier };
	void *at = submit->bytes + submit->size;

	memcpy(at, &header, sizeof(header));
	submit->size += sizeof(header) + size;

	return at + sizeof(header);
}

static struct drm_asahi_cmd_render *add_render(struct submit *submit, u16 vdm, u16 cdm)
{
	return memcpy(add(submit, DRM_ASAHI_CMD_RENDER, sizeof(a_render), vdm, cdm), &a_render,
		      sizeof(a_render));
}

static struct drm_asahi_cmd_compute *add_compute(struct submit *submit, u16 vdm, u16 cdm)
{
	return add(submit, DRM_ASAHI_CMD_COMPUTE, sizeof(struct drm_asahi_cmd_compute), vdm, cdm);
}

/* Parses a copy of the exact size, so that KASAN sees an overrun. */
static const char *parse(struct kunit *test)
{
	struct submit *submit = test->priv;

	void *cmdbuf __free(kfree) = kmemdup(submit->bytes, submit->size, GFP_KERNEL);
	if (!cmdbuf)
		return "out of memory";

	memset(submit->commands, 0, sizeof(submit->commands));
	return agx_count_commands(cmdbuf, submit->size, &submit->count, &submit->offset) ?:
	       agx_parse_commands(cmdbuf, submit->size, submit->commands, &submit->offset);
}

static void expect_accepted(struct kunit *test, unsigned int count)
{
	KUNIT_EXPECT_STREQ(test, parse(test) ?: "accepted", "accepted");
	KUNIT_EXPECT_EQ(test, ((struct submit *)test->priv)->count, count);
}

static void expect_refused(struct kunit *test, const char *field, size_t offset)
{
	const char *why = parse(test) ?: "accepted";

	KUNIT_EXPECT_NOT_NULL_MSG(test, strstr(why, field), "\"%s\" does not name %s", why, field);
	KUNIT_EXPECT_EQ(test, ((struct submit *)test->priv)->offset, offset);
}

static void every_truncation_is_refused(struct kunit *test)
{
	struct submit *submit = test->priv;
	size_t first;

	add_compute(submit, 0, 0);
	first = submit->size;
	add_render(submit, 0, 0);
	expect_accepted(test, 2);

	while (--submit->size > first)
		expect_refused(test, "cmdbuf_size", first);
	expect_accepted(test, 1);
	while (submit->size--)
		expect_refused(test, "cmdbuf_size", 0);
}

static void type_must_be_known(struct kunit *test)
{
	struct submit *submit = test->priv;

	add(submit, DRM_ASAHI_SET_COMPUTE_ATTACHMENTS, 0, NONE, NONE);
	expect_refused(test, "no render or compute", submit->size);
	add_compute(submit, 0, 0);
	expect_accepted(test, 1);
	submit->bytes[0]++;
	expect_refused(test, "cmd_type", 0);
}

static void at_most_64_commands(struct kunit *test)
{
	struct submit *submit = test->priv;
	size_t full;

	for (unsigned int i = 0; i < AGX_MAX_COMMANDS; i++) {
		add(submit, DRM_ASAHI_SET_VERTEX_ATTACHMENTS, 0, NONE, NONE);
		add_compute(submit, 0, i);
	}
	expect_accepted(test, AGX_MAX_COMMANDS);

	full = submit->size;
	add_compute(submit, 0, 0);
	expect_refused(test, "max_commands_per_submission", full);
}

static void barriers_count_backwards(struct kunit *test)
{
	static const u8 after[][AGX_COMMAND_KINDS] = { { 1, 1 }, { 0, 1 }, { 1, 2 }, { 2, 0 } };
	struct submit *submit = test->priv;
	size_t size;

	add_compute(submit, 0, 0);
	add_render(submit, NONE, 1);
	add_render(submit, 1, 0);
	add_compute(submit, 1, NONE);
	expect_accepted(test, ARRAY_SIZE(after));
	for (unsigned int i = 0; i < ARRAY_SIZE(after); i++)
		KUNIT_EXPECT_MEMEQ(test, submit->commands[i].after, after[i], sizeof(after[i]));

	size = submit->size;
	add(submit, DRM_ASAHI_CMD_COMPUTE, 0, 2, 2);
	expect_accepted(test, ARRAY_SIZE(after) + 1);
	submit->size = size;
	add_render(submit, 3, 2);
	expect_refused(test, "vdm_barrier", size);
	submit->size = size;
	add_render(submit, 2, 3);
	expect_refused(test, "cdm_barrier", size);
}

static void payload_is_extensible(struct kunit *test)
{
	const size_t known = sizeof(struct drm_asahi_cmd_compute);
	struct submit *submit = test->priv;
	u8 *payload;

	/* The odd size leaves the next command unaligned. */
	payload = add(submit, DRM_ASAHI_CMD_COMPUTE, 9, 0, 0);
	payload[8] = 0x40;
	payload = add(submit, DRM_ASAHI_CMD_COMPUTE, known + 3, 0, 0);
	payload[known - 1] = 0x80;
	expect_accepted(test, 2);
	KUNIT_EXPECT_EQ(test, submit->commands[0].compute.cdm_ctrl_stream_base, 0x40);
	KUNIT_EXPECT_EQ(test, submit->commands[1].compute.ts.end.offset, 0x80000000);

	payload[known + 2] = 1;
	expect_refused(test, "size", sizeof(struct drm_asahi_cmd_header) + 9);
}

static struct drm_asahi_attachment *with_attachments(struct submit *submit, u16 size, u16 vdm,
						     u16 cdm)
{
	void *attachments;

	memset(submit, 0, sizeof(*submit));
	attachments = add(submit, DRM_ASAHI_SET_FRAGMENT_ATTACHMENTS, size, vdm, cdm);
	add_render(submit, 0, 0);

	return attachments;
}

static void attachments_are_checked(struct kunit *test)
{
	const u16 one = sizeof(struct drm_asahi_attachment), most = AGX_MAX_ATTACHMENTS * one;
	struct submit *submit = test->priv;

	with_attachments(submit, most, NONE, NONE)->pointer = U64_MAX;
	expect_accepted(test, 1);
	with_attachments(submit, most + one, NONE, NONE);
	expect_refused(test, "max_attachments", 0);
	with_attachments(submit, one - 1, NONE, NONE);
	expect_refused(test, "size", 0);
	with_attachments(submit, one, 0, NONE);
	expect_refused(test, "vdm_barrier", 0);
	with_attachments(submit, one, NONE, 0);
	expect_refused(test, "cdm_barrier", 0);
	with_attachments(submit, most, NONE, NONE)[AGX_MAX_ATTACHMENTS - 1].pad = 1;
	expect_refused(test, "pad", 0);
	with_attachments(submit, one, NONE, NONE)->flags = 1;
	expect_refused(test, "flags", 0);
}

static void check_limit(struct kunit *test, const char *name, void *field, size_t size, u64 good,
			u64 bad)
{
	memcpy(field, &bad, size);
	expect_refused(test, name, 0);
	memcpy(field, &good, size);
	expect_accepted(test, 1);
}

#define CHECK_LIMIT(test, field, good, bad) \
	check_limit(test, strchr(#field, '>') + 1, &(field), sizeof(field), good, bad)

static void render_limits(struct kunit *test)
{
	struct drm_asahi_cmd_render *render = add_render(test->priv, 0, 0);

	CHECK_LIMIT(test, render->flags, DRM_ASAHI_RENDER_DBIAS_IS_INT, BIT(19));
	CHECK_LIMIT(test, render->width_px, 1, 0);
	CHECK_LIMIT(test, render->width_px, 16384, 16385);
	CHECK_LIMIT(test, render->height_px, 1, 0);
	CHECK_LIMIT(test, render->height_px, 16384, 16385);
	CHECK_LIMIT(test, render->layers, 1, 0);
	CHECK_LIMIT(test, render->layers, 2048, 2049);
	CHECK_LIMIT(test, render->utile_width_px, 32, 16);
	CHECK_LIMIT(test, render->utile_height_px, 16, 8);
	CHECK_LIMIT(test, render->utile_width_px, 16, 64);
	CHECK_LIMIT(test, render->samples, 2, 3);
	CHECK_LIMIT(test, render->samples, 4, 8);
	CHECK_LIMIT(test, render->sampler_count, 1024, 1025);
	CHECK_LIMIT(test, render->vdm_ctrl_stream_base, 4, 2);
}

static void compute_limits(struct kunit *test)
{
	struct drm_asahi_cmd_compute *compute = add_compute(test->priv, 0, 0);

	CHECK_LIMIT(test, compute->flags, 0, 1);
	CHECK_LIMIT(test, compute->sampler_count, 1024, 1025);
	CHECK_LIMIT(test, compute->sampler_count, 1, 0x10001);
	CHECK_LIMIT(test, compute->cdm_ctrl_stream_base, 4, 1);
}

static struct kunit_case agx_parser_cases[] = {
	KUNIT_CASE(every_truncation_is_refused),
	KUNIT_CASE(type_must_be_known),
	KUNIT_CASE(at_most_64_commands),
	KUNIT_CASE(barriers_count_backwards),
	KUNIT_CASE(payload_is_extensible),
	KUNIT_CASE(attachments_are_checked),
	KUNIT_CASE(render_limits),
	KUNIT_CASE(compute_limits),
	{}
};

static struct kunit_suite agx_parser_suite = {
	.name = "agx_parser",
	.init = submit_init,
	.test_cases = agx_parser_cases,
};

kunit_test_suite(agx_parser_suite);
