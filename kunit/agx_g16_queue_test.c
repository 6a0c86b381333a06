// SPDX-License-Identifier: GPL-2.0-only

#include "fw/g16/agx_g16_queue_enc.c"
#include "kunit/vectors/agx_g16_queue_vectors.h"

AGX_VECTOR_PARAMS(queue_info);
AGX_VECTOR_PARAMS(queue_pointers);
AGX_VECTOR_PARAMS(job_list);
AGX_VECTOR_PARAMS(queue_context);
AGX_VECTOR_PARAMS(notifier);
AGX_VECTOR_PARAMS(barrier);
AGX_VECTOR_PARAMS(channel_slot);
AGX_VECTOR_PARAMS(doorbell);
AGX_VECTOR_PARAMS(stamp);

static void queue_info_matches(struct kunit *test)
{
	const struct queue_info_vector *v = test->param_value;
	struct agx_g16_queue_info *info = agx_alloc_dirty(test, sizeof(*info));
	const struct agx_g16_queue_info_args args = {
		.pointers = v->pointers,
		.ring = v->ring,
		.job_list = v->job_list,
		.scheduler_area = v->scheduler_area,
		.context = v->context,
		.uuid = v->uuid,
		.priority = v->priority,
		.no_preempt = v->no_preempt,
	};

	agx_g16_queue_info_encode(info, &args);
	AGX_EXPECT_OBJECT(test, v->queue_info_out, info);
}

static void pointers_match(struct kunit *test)
{
	const struct queue_pointers_vector *v = test->param_value;
	struct agx_g16_queue_pointers *pointers = agx_alloc_dirty(test, sizeof(*pointers));

	agx_g16_queue_pointers_encode(pointers, v->capacity, v->write);
	AGX_EXPECT_OBJECT(test, v->queue_pointers_out, pointers);
}

static void job_list_matches(struct kunit *test)
{
	const struct job_list_vector *v = test->param_value;
	struct agx_abi_job_list *list = agx_alloc_dirty(test, sizeof(*list));

	agx_job_list_encode(list, v->address);
	AGX_EXPECT_OBJECT(test, v->job_list_out, list);
}

static void context_matches(struct kunit *test)
{
	const struct queue_context_vector *v = test->param_value;
	struct agx_abi_sched_context *context = agx_alloc_dirty(test, sizeof(*context));

	agx_sched_context_encode(context);
	AGX_EXPECT_OBJECT(test, v->queue_context_out, context);
}

static void notifier_matches(struct kunit *test)
{
	const struct notifier_vector *v = test->param_value;
	struct agx_g16_notifier *notifier = agx_alloc_zeroed(test, sizeof(*notifier));

	agx_g16_notifier_encode(notifier, v->threshold, v->generation, v->ctx);
	AGX_EXPECT_OBJECT(test, v->notifier_out, notifier);
}

static void barrier_matches(struct kunit *test)
{
	const struct barrier_vector *v = test->param_value;
	struct agx_g16_barrier *item = agx_alloc_dirty(test, sizeof(*item));
	const struct agx_g16_wait wait = {
		.stamp = v->wait_stamp,
		.value = v->wait_value,
		.event_slot = v->wait_event,
		.kind = v->kind,
	};

	agx_g16_barrier_encode(item, &wait, v->own_value, v->uuid);
	AGX_EXPECT_OBJECT(test, v->barrier_out, item);
}

static void channel_slot_matches(struct kunit *test)
{
	const struct channel_slot_vector *v = test->param_value;
	struct agx_abi_channel_slot *slot = agx_alloc_dirty(test, sizeof(*slot));
	const struct agx_channel_slot_args args = {
		.tag = v->tag,
		.queue_info = v->queue_info,
		.engine = v->engine,
		.head = v->head,
		.event_slot = v->event_slot,
		.first = v->first,
	};

	agx_channel_slot_encode(slot, &args);
	AGX_EXPECT_OBJECT(test, v->channel_slot_out, slot);
}

static void doorbell_matches(struct kunit *test)
{
	const struct doorbell_vector *v = test->param_value;
	__le64 message = cpu_to_le64(agx_g16_work_doorbell(v->priority, v->engine));

	AGX_EXPECT_OBJECT(test, v->work_doorbell_out, &message);
}

static void stamp_matches(struct kunit *test)
{
	const struct stamp_vector *v = test->param_value;
	bool vertex = v->first == 0xc00;
	u32 value = agx_g16_stamp_value(vertex ? AGX_ENGINE_VERTEX : AGX_ENGINE_COMPUTE,
					v->ordinal);
	__le32 pair[] = { cpu_to_le32(value), cpu_to_le32(agx_g16_stamp_before(value)) };

	AGX_EXPECT_OBJECT(test, v->stamp_pair_out, &pair);
}

static void stamps_compare_across_the_wrap(struct kunit *test)
{
	KUNIT_EXPECT_TRUE(test, agx_g16_stamp_reached(0, 0));
	KUNIT_EXPECT_TRUE(test, agx_g16_stamp_reached(0x100, 0xffffff00));
	KUNIT_EXPECT_FALSE(test, agx_g16_stamp_reached(0xffffff00, 0));
	KUNIT_EXPECT_FALSE(test, agx_g16_stamp_reached(0x100, 0x200));
}

/* Builds the expected bytes from the parts, which the vectors cover, at literal offsets. */
static void whole_queue_is_its_parts(struct kunit *test)
{
	static const u32 stamps[] = { 0xb00, 0, 0 };
	const u64 va = 0xfffffc2300024000;
	struct agx_g16_queue_memory *queue = agx_alloc_dirty(test, sizeof(*queue));
	void *expected = agx_alloc_zeroed(test, 0x24000);

	agx_job_list_encode(expected + 0x4100, va + 0x4100);
	agx_sched_context_encode(expected + 0x4140);

	for (u32 engine = 0; engine < ARRAY_SIZE(stamps); engine++) {
		size_t lane = 0xc000 * engine;
		const struct agx_g16_queue_info_args args = {
			.pointers = va + lane + 0x4000,
			.ring = va + lane + 0x8000,
			.job_list = va + 0x4100,
			.scheduler_area = va + lane + 0xb0,
			.context = va + 0x4140,
			.uuid = 40 + engine,
			.priority = 3,
			.no_preempt = engine == 2,
		};

		agx_g16_queue_info_encode(expected + lane, &args);
		agx_g16_queue_pointers_encode(expected + lane + 0x4000, 0x500, 0);
		*(__le32 *)(expected + lane + 0x5040) = cpu_to_le32(stamps[engine]);
	}

	agx_g16_queue_encode(queue, va, 3, 40);
	KUNIT_EXPECT_EQ(test, memcmp(queue, expected, sizeof(*queue)), 0);
}

static struct kunit_case queue_cases[] = {
	KUNIT_CASE_PARAM(queue_info_matches, queue_info_gen_params),
	KUNIT_CASE_PARAM(pointers_match, queue_pointers_gen_params),
	KUNIT_CASE_PARAM(job_list_matches, job_list_gen_params),
	KUNIT_CASE_PARAM(context_matches, queue_context_gen_params),
	KUNIT_CASE_PARAM(notifier_matches, notifier_gen_params),
	KUNIT_CASE_PARAM(barrier_matches, barrier_gen_params),
	KUNIT_CASE_PARAM(channel_slot_matches, channel_slot_gen_params),
	KUNIT_CASE_PARAM(doorbell_matches, doorbell_gen_params),
	KUNIT_CASE_PARAM(stamp_matches, stamp_gen_params),
	KUNIT_CASE(stamps_compare_across_the_wrap),
	KUNIT_CASE(whole_queue_is_its_parts),
	{}
};

static struct kunit_suite queue_suite = {
	.name = "agx_g16_queue",
	.test_cases = queue_cases,
};

kunit_test_suite(queue_suite);
