// SPDX-License-Identifier: GPL-2.0-only
/* Compute beside a desktop, on a firmware that never puts a render ahead of compute work. */
#include "measure.h"

static void check_desktop(enum drm_asahi_priority priority)
{
	struct counter at_its_priority = counter_start(priority_counter(priority));

	CHECK_LE(frames_beside_backlog(priority), 2);
	CHECK_LE(COMPUTE_BACKLOG, counted(at_its_priority));
}

TEST(fairness, frame_waits_for_two_low_priority_jobs_at_most)
{
	check_desktop(DRM_ASAHI_PRIORITY_LOW);
}

TEST(fairness, frame_waits_for_two_equal_jobs_at_most)
{
	check_desktop(DRM_ASAHI_PRIORITY_MEDIUM);
}

TEST(fairness, compute_advances_beside_a_backlog_of_renders)
{
	struct client *desktop = client_warm(), *background = client_open();
	struct command frame = command_create(desktop, RENDER);
	struct command work = command_create(background, COMPUTE);
	struct gate gate = gate_create(desktop);
	u32 last_frame = 0, last_work = 0;

	model_set("compute_exclusive=1 compute_ns=20000000 work_ns=2000000");
	for (int i = 0; i < 600; i++)
		last_frame = submit(desktop, desktop->queue, frame, gate.sync);
	gate_open(&gate);
	for (int i = 0; i < 3; i++)
		last_work = submit(background, background->queue, work, 0);

	CHECK_EQ(sync_result(background, last_work), 0);
	model_set("pause=1");
	CHECK(!sync_is_signalled(desktop, last_frame));
	model_set("pause=0 work_ns=20000");
	CHECK_EQ(sync_result(desktop, last_frame), 0);
}
