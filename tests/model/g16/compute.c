// SPDX-License-Identifier: GPL-2.0-only
/* A compute work: its descriptor, microsequence, entry stub and scratch buffers. */
#include <stdlib.h>

#include "compute.h"
#include "pool.h"
#include "timestamps.h"

#define DESC_COUNTER		0x004
#define DESC_REGISTERS		0x020
#define DESC_REGISTERS_GPU	0x720
#define DESC_MICROSEQUENCE	0x760
#define DESC_ENGINE_PARAMS	0x76c
#define DESC_PREEMPT		0x798
#define DESC_STREAM_LAST	0x7a0
#define DESC_SAMPLERS		0x7e8
#define DESC_POOL		0x86a
#define DESC_FLAG		0x8ac

#define REGISTER_COUNT		24
#define REGISTER_BYTES		(REGISTER_COUNT * REGISTER_ENTRY_SIZE)
#define REGISTER_ENTRY_STUB	1
#define CDM_CONTROL		0x154024201
#define SAMPLER_MASK		0xffffffff

#define SEQ_SIZE		0x300
#define SEQ_STATS		0x01c
#define SEQ_POOL_BLOCK		0x160
#define SEQ_STATUS_PAGE		0x178
#define SEQ_CTX_STORE		0x188
#define SEQ_FINISH		0x258

#define STUB_SIZE		12
#define STUB_FULL_BARRIER	0x600fffff
#define STUB_LINK		0x20000000

#define STATS_SIZE		0xe10
#define CTX_STORE_SIZE		0x20000

enum { SAMPLERS_FAMILY, SAMPLERS_REFERENCE };

struct g16_computes {
	u64 samplers;
	u64 cached_times;
};

struct compute {
	struct compute_command command;
	struct span preempt;
	struct span status_page;
	struct span ctx_store;
	struct claim scratch;
	struct g16_pool *pool;
	struct g16_timestamps timestamps;
	bool walked;
};

static const struct g16_timestamp_ops timestamp_ops = {
	.at = 0x1bc,
	.time_word = 0x82c,
	.internal_pair = 0x834,
	.unknown = { 0x89c, 0x7dc },
	.internal_class = FW_CACHED,
	.user_pair_class = FW_SHARED,
};

static const u64 ctx_store_areas[] = { 0, 0xf400, 0x1e800, 0x1f000 };

static u64 pointer_at(const struct g16_work *work, unsigned int offset)
{
	return get_le(work->bytes + offset, 8);
}

static void check_registers(struct layout *l, const struct g16_work *work, u64 preempt)
{
	u64 identity = (u64)work->context << 32 | 1;
	const struct register_entry entries[REGISTER_COUNT] = {
		{ 0x1a510, preempt },
		{ 0x1a420, register_value(work->bytes + DESC_REGISTERS, REGISTER_ENTRY_STUB) },
		{ 0x1a4d0, preempt + 0x1480 },
		{ 0x1a4d8, preempt + 0x1488 },
		{ 0x1a4e0, preempt + 0x1490 },
		{ 0x1a4e8, preempt + 0x1498 },
		{ 0x1a440, CDM_CONTROL },
		{ 0x1a458, 0x10c08ae0 },
		{ 0x101d9, 0x1c },
		{ 0x1a089, 0 },
		{ 0x1a091, 0 },
		{ 0x1a059, 0 },
		{ 0x1a061, 0 },
		{ 0x1a0b9, 0 },
		{ 0x1a0c1, 0 },
		{ 0x101d1, 0 },
		{ 0x0d479, 0 },
		{ 0x1a0e9, 8 },
		{ 0x107a1, 0xff0000 },
		{ 0x0a599, 0x20000400020 },
		{ 0x0d411, 0x200000001 },
		{ 0x1a540, identity },
		{ 0x014a9, identity },
		{ 0x0a351, identity },
	};

	layout_registers(l, "compute-register", DESC_REGISTERS, entries, ARRAY_SIZE(entries));
}

/* The reference layout lacks the leading mask whenever there is a heap. */
static void check_sampling(struct g16_executor *x, struct layout *l, const struct g16_work *work,
			   struct compute_command *command)
{
	bool has_mask = x->computes->samplers == SAMPLERS_FAMILY ||
			layout_peek(l, DESC_SAMPLERS, 4) == SAMPLER_MASK;
	unsigned int base = DESC_SAMPLERS + (has_mask ? 4 : 0);
	u64 heap = layout_peek(l, base, 8);
	u64 count = layout_peek(l, base + 8, 4);
	const struct field mask[] = { { DESC_SAMPLERS, 4, "sampler mask", SAMPLER_MASK } };
	const struct field fields[] = {
		{ 0x0, 8, "sampler heap", heap },
		{ 0x8, 4, "sampler count", count },
		{ 0xc, 4, "sampler limit", count ? count + 1 : 0 },
	};

	l->rule = "samplers";
	if (has_mask || !heap)
		layout_fields(l, 0, mask, ARRAY_SIZE(mask));
	layout_fields(l, base, fields, ARRAY_SIZE(fields));
	check_samplers(x->m, work->va, heap, count);
	command->sampler_heap = heap;
	command->sampler_count = count;
}

static void check_descriptor(struct g16_executor *x, const struct g16_work *work, struct compute *c)
{
	const unsigned int internal_pair = timestamp_ops.internal_pair;
	const struct field fields[] = {
		{ 0x000, 4, "type", 3 },
		{ DESC_COUNTER, 8, "counter", pointer_at(work, DESC_COUNTER) },
		{ 0x00c, 4, "ctx", work->context },
		{ 0x010, 8, "notifier", work->notifier },
		{ DESC_REGISTERS_GPU, 8, "registers_gpu", pointer_at(work, DESC_REGISTERS_GPU) },
		{ 0x728, 2, "register_count", REGISTER_COUNT },
		{ 0x72a, 2, "register_bytes", REGISTER_BYTES },
		{ DESC_MICROSEQUENCE, 8, "microsequence", pointer_at(work, DESC_MICROSEQUENCE) },
		{ 0x768, 4, "microsequence_size", SEQ_SIZE },
		{ DESC_PREEMPT, 8, "preempt", c->preempt.va },
		{ DESC_STREAM_LAST, 8, "stream_last", c->command.stream_last },
		{ 0x7c8, 8, "cdm_control", CDM_CONTROL },
		{ 0x7e0, 4, "encoder_id", work->context },
		{ 0x800, 8, "driver_stamp", work->driver_stamp },
		{ 0x808, 8, "fw_stamp", work->fw_stamp },
		{ 0x810, 4, "stamp_value", work->stamp },
		{ 0x814, 4, "event_slot", work->event_slot },
		{ 0x81c, 4, "flush", 1 },
		{ 0x820, 4, "uuid", pointer_at(work, DESC_COUNTER) },
		{ 0x828, 4, "ordinal", work->ordinal },
		{ internal_pair, 8, "internal_start", pointer_at(work, internal_pair) },
		{ internal_pair + 8, 8, "internal_end", pointer_at(work, internal_pair + 8) },
		{ DESC_POOL, 8, "pool", pointer_at(work, DESC_POOL) },
		{ 0x872, 1, "unk_872", 1 },
		{ 0x873, 8, "unk_873", 0x21b0000 },
		{ 0x87b, 8, "unk_87b", 0x1170000 },
		{ 0x88b, 1, "unk_88b", 1 },
	};
	struct layout l;

	layout_begin(&l, x->m, "compute-field",
		     FW_SPAN(work->va, work->size, FW_CACHED, "compute descriptor"), work->bytes);
	check_sampling(x, &l, work, &c->command);
	l.rule = "compute-field";
	layout_fields(&l, 0, fields, ARRAY_SIZE(fields));
	check_registers(&l, work, c->preempt.va);
	layout_end(&l);
}

static void check_operations(struct layout *l, const struct g16_work *work, const struct compute *c)
{
	u64 stats = layout_peek(l, SEQ_STATS, 8);
	const struct field fields[] = {
		{ 0x000, 4, "start operation", 0x0b },
		{ 0x014, 8, "registers", work->va + DESC_REGISTERS },
		{ SEQ_STATS, 8, "stats", stats },
		{ 0x024, 8, "queue_info", work->queue_info },
		{ 0x02c, 4, "ctx", work->context },
		{ 0x030, 4, "unk_030", 1 },
		{ 0x034, 4, "generation", pointer_at(work, DESC_COUNTER) },
		{ 0x044, 8, "engine_params", work->va + DESC_ENGINE_PARAMS },
		{ 0x050, 4, "uuid", work->uuid },
		{ SEQ_POOL_BLOCK, 8, "pool", pointer_at(work, DESC_POOL) },
		{ SEQ_STATUS_PAGE, 8, "status_page", c->status_page.va },
		{ SEQ_CTX_STORE, 8, "ctx_store_0", c->ctx_store.va + ctx_store_areas[0] },
		{ 0x190, 8, "ctx_store_1", c->ctx_store.va + ctx_store_areas[1] },
		{ 0x198, 8, "ctx_store_2", c->ctx_store.va + ctx_store_areas[2] },
		{ 0x1a0, 8, "ctx_store_3", c->ctx_store.va + ctx_store_areas[3] },
		{ 0x1a8, 8, "flag", work->va + DESC_FLAG },
		{ 0x1b0, 4, "counter", pointer_at(work, DESC_COUNTER) },
		{ 0x1b8, 4, "event_slot", work->event_slot },
		{ SEQ_FINISH, 4, "finish operation", 0x0c },
		{ 0x25c, 8, "stats", stats },
		{ 0x264, 8, "queue_info", work->queue_info },
		{ 0x26c, 4, "ctx", work->context },
		{ 0x270, 8, "engine_params", work->va + DESC_ENGINE_PARAMS },
		{ 0x27c, 4, "uuid", work->uuid },
		{ 0x284, 8, "fw_stamp", work->fw_stamp },
		{ 0x28c, 4, "stamp_value", work->stamp },
		{ 0x2b4, 8, "pool_block", l->span.va + SEQ_POOL_BLOCK },
		{ 0x2bc, 4, "restart", -SEQ_FINISH },
		{ 0x2c1, 8, "flag", work->va + DESC_FLAG },
		{ 0x2c9, 8, "unk_2c9", work->va + 0x88c },
		{ 0x2d4, 4, "end operation", G16_OP_END },
	};

	layout_fields(l, 0, fields, ARRAY_SIZE(fields));
	if (work->generation != (u32)pointer_at(work, DESC_COUNTER))
		violation(l->m, "notifier",
			  "notifier %#lx has generation %#x, not its work's count", work->notifier,
			  work->generation);
	mem_check(l->m, FW_SPAN(stats, STATS_SIZE, FW_CACHED, "compute statistics"));
}

static void check_microsequence(struct g16_executor *x, struct g16_work *work, struct compute *c)
{
	struct span span = FW_SPAN(pointer_at(work, DESC_MICROSEQUENCE), SEQ_SIZE, FW_CACHED,
				   "compute microsequence");
	struct g16_timestamps *ts = &c->timestamps;
	struct layout l;

	layout_begin(&l, x->m, "compute-microsequence", span, NULL);
	g16_take_object(x->m, work, span);
	c->status_page = GPU_SPAN(work->context, layout_peek(&l, SEQ_STATUS_PAGE, 8), GPU_PAGE_SIZE,
				  GPU_RW, "compute status page");
	c->ctx_store = GPU_SPAN(work->context, layout_peek(&l, SEQ_CTX_STORE, 8), CTX_STORE_SIZE,
				GPU_RW, "compute context store");
	check_operations(&l, work, c);
	g16_timestamps_fetch(x, work, &timestamp_ops, &l,
			     layout_peek(&l, timestamp_ops.at + G16_TIMESTAMP_USER_PAIR, 8), ts);
	if (layout_end(&l) && !(ts->user_pair && ts->internal[G16_START] && ts->internal[G16_END]))
		violation(x->m, "compute-microsequence",
			  "work at %#lx: user pair %#lx, internal times %#lx and %#lx; none may be 0",
			  work->va, ts->user_pair, ts->internal[G16_START], ts->internal[G16_END]);
	c->command.ts_start = ts->user[G16_START];
	c->command.ts_end = ts->user[G16_END];
}

/* Returns where the stub jumps to. Without its barrier a work can miss earlier writes. */
static u64 check_entry_stub(struct model *m, struct g16_work *work)
{
	u64 va = register_value(work->bytes + DESC_REGISTERS, REGISTER_ENTRY_STUB);
	struct span span = GPU_SPAN(work->context, va, STUB_SIZE, GPU_RO, "compute entry stub");
	u8 stub[STUB_SIZE] = {};
	u64 target;
	struct layout l;

	if (!mem_read(m, span, stub))
		return 0;
	target = get_le(stub + 4, 2) << 32 | get_le(stub + 8, 4);

	const struct field fields[] = {
		{ 0x0, 4, "barrier", STUB_FULL_BARRIER },
		{ 0x4, 4, "link", STUB_LINK | target >> 32 },
		{ 0x8, 4, "link_low", target & -4 },
	};

	layout_begin(&l, m, "compute-entry", span, stub);
	layout_fields(&l, 0, fields, ARRAY_SIZE(fields));
	layout_end(&l);
	guard_object(m, &work->guards, span);
	return target;
}

static void claim_scratch(struct g16_executor *x, struct g16_work *work, struct compute *c)
{
	const struct span buffers[] = { c->ctx_store, c->status_page, c->preempt };

	c->scratch.users = 1;
	for (size_t i = 0; i < ARRAY_SIZE(buffers) && !x->m->dead; i++) {
		if (buffers[i].va % GPU_PAGE_SIZE)
			violation(x->m, "scratch-placement", "%s at %#lx is not 16 KiB aligned",
				  buffers[i].name, buffers[i].va);
		else if (claim_add(x->claims, &c->scratch, buffers[i]))
			guard_mapping(x->m, &work->guards, buffers[i]);
	}
}

void g16_compute_fetch(struct g16_executor *x, struct g16_work *work)
{
	struct compute *c = model_alloc(sizeof(*c));

	work->priv = c;
	c->command.stream_last = pointer_at(work, DESC_STREAM_LAST);
	c->preempt = GPU_SPAN(work->context, pointer_at(work, DESC_PREEMPT), GPU_PAGE_SIZE, GPU_RW,
			      "compute preemption buffer");
	check_descriptor(x, work, c);
	check_microsequence(x, work, c);
	g16_check_alias(x->m, work,
			FW_SPAN(work->va + DESC_REGISTERS, REGISTER_BYTES, FW_CACHED,
				"compute register list"), pointer_at(work, DESC_REGISTERS_GPU));
	c->command.stream_base = check_entry_stub(x->m, work);
	claim_scratch(x, work, c);
	c->pool = g16_pool_get(x->pools, work, pointer_at(work, DESC_POOL));
}

void g16_compute_start(struct g16_executor *x, struct g16_work *work)
{
	struct compute *c = work->priv;

	x->workload.compute = c->command;
	check_zeroed(x->m, c->status_page);
	check_zeroed(x->m, c->preempt);
	if (x->computes->cached_times)
		memset(c->timestamps.internal, 0, sizeof(c->timestamps.internal));
	g16_timestamps_start(x->m, &c->timestamps);
}

static void leave_rubbish(struct model *m, const struct g16_work *work, const struct compute *c)
{
	static const struct g16_storage storage[] = {
		{ DESC_REGISTERS + REGISTER_BYTES, 6 * REGISTER_ENTRY_SIZE },
		{ DESC_ENGINE_PARAMS, 4 },
		{ 0x7dc, 4 },
		{ 0x82c, 8 },
		{ 0x88c, 4 },
		{ 0x89c, 4 },
		{ DESC_FLAG, 4 },
	};
	struct span area = c->ctx_store;

	g16_use_storage(m, work, storage, ARRAY_SIZE(storage));
	mem_fill(m, c->status_page, RUBBISH);
	mem_fill(m, c->preempt, RUBBISH);
	area.size = 0x100;
	for (size_t i = 0; i < ARRAY_SIZE(ctx_store_areas); i++) {
		area.va = c->ctx_store.va + ctx_store_areas[i];
		mem_fill(m, area, RUBBISH);
	}
}

enum g16_step g16_compute_step(struct g16_executor *x, struct g16_work *work)
{
	struct compute *c = work->priv;
	const struct gpu_access access = g16_access(x, work, 0);
	struct stream_result result;
	enum g16_step step;

	if (c->walked) {
		leave_rubbish(x->m, work, c);
		g16_timestamps_engine_done(x->m, &c->timestamps);
		return G16_DONE;
	}

	c->walked = true;
	if (!workload_touch_samplers(&access, c->command.sampler_heap, c->command.sampler_count))
		return G16_FAULT;
	step = g16_run_stream(x, work, c->command.stream_base, g16_pool_usc_base(c->pool), &result);
	x->workload.compute.launches = result.launches;
	return step;
}

void g16_compute_complete(struct g16_executor *x, struct g16_work *work)
{
	struct compute *c = work->priv;

	g16_timestamps_complete(x->m, &c->timestamps);
	g16_pool_work_done(c->pool, work);
}

void g16_compute_release(struct g16_executor *x, struct g16_work *work)
{
	struct compute *c = work->priv;

	g16_pool_put(c->pool);
	claim_drop(x->claims, &c->scratch);
	free(c);
}

struct g16_computes *g16_computes_create(struct g16_executor *x)
{
	static const char *const sampler_layouts[] = { "family", "reference", NULL };
	static const struct option options[] = {
		{ "samplers", offsetof(struct g16_computes, samplers), .choices = sampler_layouts },
		{ "cached_times", offsetof(struct g16_computes, cached_times), .max = 1 },
		{}
	};
	struct g16_computes *computes = model_alloc(sizeof(*computes));

	model_add_options(x->m, options, computes);
	return computes;
}
