// SPDX-License-Identifier: GPL-2.0-only
/* Hands each work to the code for its kind, and holds the checks that both kinds need. */
#include <stdlib.h>

#include "compute.h"
#include "render.h"

void g16_use_storage(struct model *m, const struct g16_work *work,
		     const struct g16_storage *storage, size_t count)
{
	for (size_t i = 0; i < count; i++)
		mem_fill(m, FW_SPAN(work->va + storage[i].offset, storage[i].size, FW_CACHED,
				    "descriptor"), G16_RUBBISH);
}

void g16_check_alias(struct model *m, struct g16_work *work, struct span object, u64 alias)
{
	const unsigned int contexts[] = { 0, work->context };
	struct mapping original, view;

	if (!mem_check(m, object) || !mem_translate(m, object.space, object.va, &original))
		return;
	if (object.va % GPU_PAGE_SIZE + object.size > GPU_PAGE_SIZE)
		violation(m, "alias", "%s at %#lx crosses a page", object.name, object.va);

	for (size_t i = 0; i < ARRAY_SIZE(contexts); i++) {
		unsigned int context = contexts[i];

		if (!mem_translate(m, context, alias, &view))
			violation(m, "alias", "%s: alias %#lx is unmapped in context %u",
				  object.name, alias, context);
		else if (view.pa != original.pa)
			violation(m, "alias",
				  "%s: alias %#lx in context %u is PA %#lx, expected %#lx",
				  object.name, alias, context, view.pa, original.pa);
		else if (view.class != GPU_RO)
			violation(m, "alias-class",
				  "%s: alias %#lx in context %u has leaf %#lx, expected GPU read-only",
				  object.name, alias, context, view.leaf);
		else
			guard_mapping(m, &work->guards,
				      GPU_SPAN(context, alias, 1, GPU_RO, "descriptor alias"));
	}
}

void g16_check_zeroed(struct model *m, struct span span)
{
	u64 offset = mem_find_nonzero(m, span);

	if (offset < span.size && !m->dead)
		violation(m, "scratch-dirty", "%s at %#lx: byte +%#lx was not zeroed for this work",
			  span.name, span.va, offset);
}

void g16_check_samplers(struct model *m, const struct g16_work *work, u64 heap, u64 count)
{
	if (!heap != !count || heap % 8 || count > G16_MAX_SAMPLERS)
		violation(m, "samplers",
			  "work at %#lx: %lu samplers at %#lx, expected none at 0, or at most %u at a multiple of 8",
			  work->va, count, heap, G16_MAX_SAMPLERS);
}

bool g16_touch_array(struct g16_executor *x, struct g16_work *work, u64 va, u64 size, bool write)
{
	if (!x->touch_arrays || !va)
		return true;
	return write ? gpu_write(x->m, work->context, va, NULL, size, &work->fault) :
		       gpu_read(x->m, work->context, va, NULL, size, &work->fault);
}

struct stream_reader {
	struct model *m;
	struct g16_work *work;
};

static bool read_stream(void *opaque, u64 va, void *to, size_t size, u64 *fault)
{
	const struct stream_reader *reader = opaque;
	struct g16_work *work = reader->work;

	if (gpu_read(reader->m, work->context, va, to, size, &work->fault))
		return true;
	*fault = work->fault.va;
	return false;
}

enum g16_step g16_run_stream(struct g16_executor *x, struct g16_work *work, u64 start,
			     u64 usc_base, struct stream_result *result)
{
	struct stream_reader reader = { x->m, work };
	const struct stream stream = {
		.engine = work->engine == G16_COMPUTE ? STREAM_CDM : STREAM_VDM,
		.dialect = usc_base == G16_USC_BASE ? STREAM_APPLE9 : STREAM_G13,
		.start = start,
		.usc_base = usc_base,
		.window_base = G16_WINDOW,
		.may_have_holes = work->engine == G16_VERTEX && work->follows_compute,
		.read = read_stream,
		.opaque = &reader,
	};

	/* What the hardware records for a malformed block is unknown. */
	work->fault = (struct gpu_fault){ .context = work->context, .reason = FAULT_NO_ACCESS };
	*result = stream_walk(&stream);
	work->fault.va = result->fault;

	x->walked.draws += result->draws;
	x->walked.vertices += result->vertices;
	x->walked.launches += result->launches;
	x->walked.threads += result->threads;
	x->streams_stopped += result->outcome == STREAM_STOPPED;
	if (result->outcome != STREAM_COMPLETE)
		trace(x->m, "stream", "\"start\":\"%#lx\",\"block\":\"%#lx\",\"why\":\"%s\"", start,
		      result->block, result->why);

	if (result->outcome == STREAM_FAULT)
		return G16_FAULT;
	return result->outcome == STREAM_ENDLESS ? G16_ENDLESS : G16_BUSY;
}

static const struct option options[] = {
	{ "touch_arrays", offsetof(struct g16_executor, touch_arrays), .max = 1 },
	{}
};

static const struct counter counters[] = {
	{ "draws", offsetof(struct g16_executor, walked.draws) },
	{ "vertices", offsetof(struct g16_executor, walked.vertices) },
	{ "launches", offsetof(struct g16_executor, walked.launches) },
	{ "threads", offsetof(struct g16_executor, walked.threads) },
	{ "streams_stopped", offsetof(struct g16_executor, streams_stopped) },
	{}
};

struct g16_executor *g16_exec_create(struct model *m, struct g16 *g)
{
	struct g16_executor *x = model_alloc(sizeof(*x));

	x->m = m;
	x->g = g;
	x->claims = claims_create(m);
	model_add_options(m, options, x);
	model_add_counters(m, counters, x);
	x->pools = g16_pools_create(x);
	x->tvbs = g16_tvbs_create(x);
	x->computes = g16_computes_create(x);
	x->renders = g16_renders_create(x);
	return x;
}

void g16_exec_destroy(struct g16_executor *x)
{
	free(x->renders);
	free(x->computes);
	g16_tvbs_destroy(x->tvbs);
	g16_pools_destroy(x->pools);
	claims_destroy(x->claims);
	free(x);
}

/* A work that could not be decoded has no private data, and ends without running. */
void g16_exec_fetch(struct g16_executor *x, struct g16_work *work)
{
	if (work->engine == G16_COMPUTE)
		g16_compute_fetch(x, work);
	else if (work->engine == G16_VERTEX && work->partner)
		g16_render_fetch(x, work, work->partner);
}

void g16_exec_start(struct g16_executor *x, struct g16_work *work)
{
	if (work->engine == G16_COMPUTE)
		g16_compute_start(x, work);
	else if (work->priv)
		g16_render_start(work->priv, work);
}

enum g16_step g16_exec_step(struct g16_executor *x, struct g16_work *work)
{
	if (work->engine == G16_COMPUTE)
		return g16_compute_step(x, work);
	return work->priv ? g16_render_step(work->priv, work) : G16_DONE;
}

void g16_exec_complete(struct g16_executor *x, struct g16_work *work)
{
	if (work->engine == G16_COMPUTE)
		g16_compute_complete(x, work);
	else if (work->priv)
		g16_render_complete(work->priv, work);
}

bool g16_exec_tiler_dirty(struct g16_executor *x, struct g16_work *work)
{
	return work->engine != G16_COMPUTE && work->priv && g16_render_is_tiling(work->priv);
}

void g16_exec_check_tiler_clean(struct g16_executor *x, struct g16_work *work)
{
	g16_render_check_tiler_clean(work->priv);
}

void g16_exec_abort(struct g16_executor *x, struct g16_work *work)
{
	if (work->engine != G16_COMPUTE && work->priv)
		g16_render_abort(work->priv);
}

void g16_exec_release(struct g16_executor *x, struct g16_work *work)
{
	if (!work->priv)
		return;
	if (work->engine == G16_COMPUTE)
		g16_compute_release(x, work);
	else
		g16_render_release(work->priv, work);
	work->priv = NULL;
}

void g16_exec_control(struct g16_executor *x, const u8 record[G16_CONTROL_SIZE])
{
	g16_tvb_reply(x->tvbs, record);
}

void g16_exec_audit(struct g16_executor *x)
{
	g16_pools_audit(x->pools);
	g16_tvbs_audit(x->tvbs);
}
