/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_TEST_NODE_H
#define AGX_TEST_NODE_H

struct agx_g16_inputs;
struct agx_props;
struct kunit;

/*
 * A reader of a board's example node: "j773g", "j713" or "synthetic" with an M4, or
 * "j700" with an A18 Pro. It lives as long as @test.
 */
struct agx_props *agx_test_node(struct kunit *test, const char *board);

/* Gives a property the bytes in @hex, or removes it if that is NULL. */
void agx_test_node_set(struct agx_props *props, const char *name, const char *hex);

/* Parses an M4's node as probe does, with the default parameters. Returns the reader's error. */
int agx_test_node_parse(struct agx_props *props, struct agx_g16_inputs *in);

#endif
