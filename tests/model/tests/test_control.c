// SPDX-License-Identifier: GPL-2.0-only
/* Options, commands, the control window and the hash table. */
#include <errno.h>

#include "client.h"
#include "map.h"

static int command(struct host *h, const char *text)
{
	char reply[MODEL_CONTROL_SIZE - MODEL_CONTROL_TEXT];

	return model_command(h->model, text, reply, sizeof(reply));
}

TEST(refuses_bad_options_at_start)
{
	static const char *const bad[] = {
		"nonsense=1", "pause", "pause=2", "work_ns=-1", "work_ns=1x",
		"board=j999", "soc=t8103",
	};

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		EXPECT(!host_create(bad[i]));
}

TEST(refuses_bad_commands_whole)
{
	struct host *h = host_boot("");

	EXPECT_EQ(command(h, "set trigger=crash pause=2"), EINVAL);
	EXPECT_EQ(host_get(h, "crashes"), 0);
	EXPECT_EQ(command(h, "set board=j713"), EPERM);
	EXPECT_EQ(command(h, "get nonsense"), ENOENT);
	EXPECT_EQ(command(h, "last compute"), ENOENT);
	EXPECT_EQ(command(h, "peek 4000"), ENOENT);
	EXPECT_EQ(command(h, "peek xyz"), EINVAL);
	EXPECT_EQ(command(h, "walk next 0"), EINVAL);
	EXPECT_EQ(command(h, "fill 0 1 0"), EINVAL);
	EXPECT_EQ(command(h, "count 4000 0 0"), EINVAL);
	EXPECT_EQ(command(h, ""), EINVAL);
	EXPECT_EQ(command(h, "counters"), 0);
	host_finish(h, NULL);
}

TEST(answers_through_the_control_window)
{
	const u64 text = MODEL_CONTROL_BASE + MODEL_CONTROL_TEXT;
	static const char request[] = "get ready";
	struct host *h = host_boot("");

	for (size_t i = 0; i < sizeof(request); i++)
		model_write(h->model, text + i, 1, request[i]);
	model_write(h->model, MODEL_CONTROL_BASE + MODEL_CONTROL_EXECUTE, 4, 1);
	EXPECT_EQ(model_read(h->model, MODEL_CONTROL_BASE + MODEL_CONTROL_STATUS, 4), 0);
	EXPECT_EQ(model_read(h->model, text, 2), '1');
	host_finish(h, NULL);
}

TEST(prints_the_last_descriptor_in_hex)
{
	char reply[2 * G16_WORK_MAX_SIZE];
	struct bench b;

	bench_init(&b, "", false);
	bench_run(&b);
	EXPECT_EQ(model_command(b.h->model, "last compute", reply, sizeof(reply)), 0);
	EXPECT_EQ(strlen(reply), 2 * COMPUTE_SIZE);
	EXPECT(!strncmp(reply + 2 * 0x873, "00001b02", 8));
	host_finish(b.h, NULL);
}

TEST(hash_table_agrees_with_an_array)
{
	struct model random = {};
	struct map map = {};
	u64 array[500] = {};

	for (int i = 0; i < 100000; i++) {
		u64 key = model_random(&random) % ARRAY_SIZE(array);

		if (!EXPECT_EQ(map_get(&map, key), array[key]))
			break;
		array[key] = model_random(&random) % 3;
		map_put(&map, key, array[key]);
	}
	map_clear(&map);
}
