// SPDX-License-Identifier: GPL-2.0-only
/* What a real firmware may do, and the model does only on request. */
#include "test.h"

#define MODEL_PROFILE_TUNED	2

static void check_jobs_run(struct client *c)
{
	for (enum kind kind = 0; kind < KINDS; kind++)
		CHECK_EQ(run(c, command_create(c, kind)), 0);
}

TEST(quirks, unknown_message_is_logged_and_ignored)
{
	struct client *c = client_warm();
	int log = log_open();

	model_set("trigger=unknown_message");
	WAIT_UNTIL(strstr(log_read(log, LOG_WARNING), "ignoring the unknown message"));
	check_jobs_run(c);
}

/* No job advances while one of them is full. */
TEST_IF(quirks, ignored_rings_are_emptied, TWO_COPROCESSORS)
{
	struct client *c = client_warm();

	model_set("trigger=fill_rings");
	check_jobs_run(c);
}

/* For an M4 with profile=tuned. */
TEST_OF_KIND(quirks, tuned_profile_reaches_the_firmware, TEST_SPECIAL)
{
	CHECK_EQ(model_get("profile"), MODEL_PROFILE_TUNED);
}

TEST_OF_KIND(quirks, wild_channel_cursor_wedges_the_device, TEST_FINAL)
{
	struct client *c = client_warm();
	int log = log_open(), cause = log_open();

	model_set("trigger=wild_channel_cursor");
	/* Its fence must signal, but the job may finish before the driver next reads a cursor. */
	run(c, command_create(c, COMPUTE));
	WAIT_UNTIL(strstr(log_read(cause, LOG_ERR), "impossible cursors"));
	expect_wedged(c, log);
}
