// SPDX-License-Identifier: GPL-2.0-only

/*
 * Stocks, under random use with failing creation. The reference learns who has which item only
 * from the stock's callbacks, and finds everything by searching.
 */

#include "fw/agx_stock.c"
#include "kunit/agx_random.h"

#define MAX_ITEMS	12
#define CLIENTS		6
#define MAX_DEMAND	5
#define ROUNDS		10000

static const struct shape {
	const char *name;
	unsigned int limit;
	unsigned int per_borrower;
	bool shared;
	bool freed;
} shapes[] = {
	{ "taken, like work slots", 7, 3, false, false },
	{ "taken and freed", MAX_ITEMS, 4, false, true },
	{ "shared, like firmware queues", 3, 1, true, false },
	{ "shared and freed, like pools", 3, 1, true, true },
	{ "only one", 1, 1, true, true },
};

KUNIT_ARRAY_PARAM_DESC(shape, shapes, name);

struct client {
	struct agx_borrower borrower;
	unsigned int demand;
	unsigned int held;
	struct item *holds[MAX_DEMAND];
};

struct item {
	struct agx_stock_item base;
	bool exists;
	bool attached_before;
	struct client *owner;
	unsigned int users;
	/* When it last became idle or spare. */
	unsigned int since;
};

struct fixture {
	struct kunit *test;
	const struct shape *shape;
	struct rnd_state rnd;
	struct agx_stock_ops ops;
	struct mutex lock; /* the stock's */
	struct agx_stock stock;
	struct item items[MAX_ITEMS];
	struct client clients[CLIENTS];
	unsigned int now;
	bool out_of_memory;

	unsigned int steals;
	unsigned int waits;
	unsigned int refusals;
	unsigned int reclaims;
};

static void use_randomly(struct fixture *f);

static struct fixture *fixture_of(struct agx_stock *stock)
{
	return container_of(stock, struct fixture, stock);
}

static struct item *to_item(struct agx_stock_item *base)
{
	return container_of(base, struct item, base);
}

static struct agx_stock_item *create_quietly(struct agx_stock *stock, unsigned int index)
{
	struct fixture *f = fixture_of(stock);

	f->items[index] = (struct item){ .exists = true, .since = f->now++ };
	return &f->items[index].base;
}

static struct agx_stock_item *fake_create(struct agx_stock *stock, unsigned int index)
{
	struct fixture *f = fixture_of(stock);

	if (index >= f->shape->limit || f->items[index].exists || mutex_is_locked(&f->lock)) {
		KUNIT_FAIL(f->test, "item %u cannot be made now", index);
		return ERR_PTR(-EINVAL);
	}

	/* Publishing and retiring go on while the ioctl allocates. */
	use_randomly(f);

	return f->out_of_memory ? ERR_PTR(-ENOMEM) : create_quietly(stock, index);
}

static void fake_destroy(struct agx_stock *stock, struct agx_stock_item *base)
{
	struct fixture *f = fixture_of(stock);

	KUNIT_EXPECT_FALSE(f->test, mutex_is_locked(&f->lock));
	KUNIT_EXPECT_TRUE(f->test, to_item(base)->exists);
	KUNIT_EXPECT_NULL(f->test, to_item(base)->owner);
	to_item(base)->exists = false;
}

static void fake_attach(struct agx_stock *stock, struct agx_stock_item *base)
{
	struct fixture *f = fixture_of(stock);
	struct item *item = to_item(base);

	KUNIT_EXPECT_TRUE(f->test, mutex_is_locked(&f->lock));
	KUNIT_EXPECT_NULL(f->test, item->owner);
	KUNIT_EXPECT_EQ(f->test, base->index, item - f->items);
	/* This decides whether the last owner's data is wiped. */
	KUNIT_EXPECT_EQ(f->test, base->used, item->attached_before);

	item->attached_before = true;
	item->owner = container_of(base->borrower, struct client, borrower);
	item->since = f->now++;
}

static void fake_detach(struct agx_stock *stock, struct agx_stock_item *base)
{
	struct fixture *f = fixture_of(stock);
	struct item *item = to_item(base);

	KUNIT_EXPECT_TRUE(f->test, mutex_is_locked(&f->lock));
	KUNIT_EXPECT_EQ(f->test, item->users, 0);
	KUNIT_EXPECT_PTR_EQ(f->test, item->owner,
			    container_of(base->borrower, struct client, borrower));

	item->owner = NULL;
	item->since = f->now++;
}

/* Counts the items of @owner, or the spare ones if that is NULL. */
static unsigned int owned_by(const struct fixture *f, const struct client *owner)
{
	unsigned int count = 0;

	for (const struct item *item = f->items; item < f->items + MAX_ITEMS; item++)
		count += item->exists && item->owner == owner;

	return count;
}

static unsigned int existing(const struct fixture *f)
{
	unsigned int count = 0;

	for (const struct item *item = f->items; item < f->items + MAX_ITEMS; item++)
		count += item->exists;

	return count;
}

static unsigned int wanted(const struct fixture *f)
{
	unsigned int count = 0;

	for (const struct client *client = f->clients; client < f->clients + CLIENTS; client++)
		count += min(client->demand, f->shape->per_borrower);

	return count;
}

/* Its own latest item, or else the oldest spare one, or else anyone's that is idle longest. */
static struct item *expected_item(struct fixture *f, const struct client *client)
{
	struct item *own = NULL, *spare = NULL, *foreign = NULL;

	if (f->shape->shared && client->held)
		return client->holds[0];

	for (struct item *item = f->items; item < f->items + MAX_ITEMS; item++) {
		struct item **oldest = item->owner ? &foreign : &spare;

		if (!item->exists || item->users)
			continue;

		if (item->owner == client)
			own = own && own->since > item->since ? own : item;
		else if (!*oldest || item->since < (*oldest)->since)
			*oldest = item;
	}

	if (own || owned_by(f, client) == f->shape->per_borrower)
		return own;

	return spare ?: foreign;
}

static void take(struct fixture *f, struct client *client)
{
	struct item *item = expected_item(f, client);
	struct agx_borrower *borrower = &client->borrower;

	guard(mutex)(&f->lock);

	KUNIT_EXPECT_EQ(f->test, agx_stock_check_locked(borrower), item ? 0 : -EBUSY);
	f->waits += !item;
	if (!item || agx_test_has_failed(f->test))
		return;

	f->steals += item->owner && item->owner != client;
	KUNIT_EXPECT_PTR_EQ(f->test, f->shape->shared ? agx_stock_share_locked(borrower) :
							agx_stock_take_locked(borrower),
			    &item->base);
	KUNIT_EXPECT_PTR_EQ(f->test, item->owner, client);
	item->users++;
	client->holds[client->held++] = item;
}

/* Ends one reservation, with the item that was taken for it, if any. */
static void finish(struct fixture *f, struct client *client)
{
	guard(mutex)(&f->lock);

	if (client->held) {
		struct item **hold = &client->holds[agx_random_below(&f->rnd, client->held)];

		agx_stock_put_locked(&(*hold)->base);
		(*hold)->users--;
		(*hold)->since = f->now++;
		*hold = client->holds[--client->held];
	}

	agx_stock_unreserve_locked(&client->borrower);
	client->demand--;
}

static struct client *random_client(struct fixture *f)
{
	return &f->clients[agx_random_below(&f->rnd, CLIENTS)];
}

static void use_randomly(struct fixture *f)
{
	struct client *client = random_client(f);

	if (client->held < client->demand && agx_random_chance(&f->rnd, 60))
		take(f, client);
	else if (client->demand)
		finish(f, client);
}

static void reserve(struct fixture *f, struct client *client)
{
	unsigned int before = existing(f), owned = owned_by(f, client);
	bool is_short = owned < min(client->demand + 1, f->shape->per_borrower);
	bool has_spare = owned_by(f, NULL);
	int err;

	f->out_of_memory = agx_random_chance(&f->rnd, 50);
	err = agx_stock_reserve(&client->borrower);

	KUNIT_EXPECT_EQ(f->test, err, f->out_of_memory && !before ? -ENOMEM : 0);
	KUNIT_EXPECT_EQ(f->test, existing(f) - before,
			is_short && !has_spare && before < f->shape->limit && !f->out_of_memory);
	if (is_short && has_spare)
		KUNIT_EXPECT_EQ(f->test, owned_by(f, client), owned + 1);

	client->demand += !err;
	f->refusals += !!err;
}

static void give_back(struct fixture *f, struct client *client)
{
	guard(mutex)(&f->lock);

	agx_borrower_return_locked(&client->borrower);
	KUNIT_EXPECT_EQ(f->test, owned_by(f, client),
			f->shape->shared ? !!client->held : client->held);
}

static void replace(struct fixture *f, struct client *client)
{
	while (client->demand)
		finish(f, client);

	agx_borrower_fini(&client->borrower);
	KUNIT_EXPECT_EQ(f->test, owned_by(f, client), 0);
	if (f->shape->freed && owned_by(f, NULL))
		KUNIT_EXPECT_LE(f->test, existing(f), wanted(f));

	agx_borrower_init(&client->borrower, &f->stock, f->shape->per_borrower);
}

static void replace_all(struct fixture *f)
{
	for (struct client *client = f->clients; client < f->clients + CLIENTS; client++)
		replace(f, client);

	if (f->shape->freed)
		KUNIT_EXPECT_EQ(f->test, existing(f), 0);
}

static void reclaim(struct fixture *f)
{
	unsigned int before = existing(f);
	bool unwanted = owned_by(f, NULL), freed;

	for (const struct item *item = f->items; item < f->items + MAX_ITEMS; item++)
		unwanted |= item->exists && item->owner && !item->owner->demand;

	/* Nothing has been idle for a day, so only a spare item could go. */
	if (!owned_by(f, NULL))
		KUNIT_EXPECT_FALSE(f->test, agx_stock_try_free_idle(&f->stock, 86400 * HZ));

	freed = agx_stock_try_free_idle(&f->stock, 0);
	KUNIT_EXPECT_EQ(f->test, before - existing(f), freed);
	KUNIT_EXPECT_EQ(f->test, freed, unwanted && before > wanted(f));
	f->reclaims += freed;
}

static void check(struct fixture *f)
{
	KUNIT_EXPECT_EQ(f->test, f->stock.total, existing(f));
	KUNIT_EXPECT_EQ(f->test, f->stock.wanted, wanted(f));
	/* Or a taker would wait for ever. */
	KUNIT_EXPECT_TRUE(f->test, existing(f) || !wanted(f));

	for (struct client *client = f->clients; client < f->clients + CLIENTS; client++) {
		KUNIT_EXPECT_EQ(f->test, client->borrower.demand, client->demand);
		KUNIT_EXPECT_EQ(f->test, client->borrower.owned, owned_by(f, client));
		KUNIT_EXPECT_LE(f->test, client->borrower.owned, f->shape->per_borrower);
	}
}

static void random_step(struct fixture *f)
{
	unsigned int choice = agx_random_below(&f->rnd, 200);
	struct client *client = random_client(f);

	if (choice < 70 && client->demand < MAX_DEMAND)
		reserve(f, client);
	else if (choice >= 170 && choice < 185 && f->shape->freed)
		reclaim(f);
	else if (choice < 185)
		use_randomly(f);
	else if (choice < 192)
		give_back(f, client);
	else if (choice < 199)
		replace(f, client);
	else
		replace_all(f);
}

KUNIT_DEFINE_ACTION_WRAPPER(destroy_indices, ida_destroy, struct ida *);

static struct fixture *create_fixture(struct kunit *test, const struct shape *shape)
{
	struct fixture *f = kunit_kzalloc(test, sizeof(*f), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, f);
	f->test = test;
	f->shape = shape;
	f->ops = (struct agx_stock_ops){
		.create = fake_create,
		.destroy = f->shape->freed ? fake_destroy : NULL,
		.attach = fake_attach,
		.detach = fake_detach,
	};
	mutex_init(&f->lock);
	agx_stock_init(&f->stock, &f->ops, &f->lock, f->shape->limit);
	for (struct client *client = f->clients; client < f->clients + CLIENTS; client++)
		agx_borrower_init(&client->borrower, &f->stock, f->shape->per_borrower);
	KUNIT_ASSERT_EQ(test, kunit_add_action(test, destroy_indices, &f->stock.indices), 0);

	return f;
}

static void random_use_matches_the_reference(struct kunit *test)
{
	struct fixture *f = create_fixture(test, test->param_value);

	prandom_seed_state(&f->rnd, f->shape - shapes);
	for (unsigned int i = 0; i < ROUNDS && !agx_test_has_failed(test); i++) {
		random_step(f);
		check(f);
	}

	if (!agx_test_has_failed(test)) {
		replace_all(f);

		/* Otherwise the run has not tested what matters. */
		KUNIT_EXPECT_GT(test, f->steals, 50);
		KUNIT_EXPECT_GT(test, f->waits, 20);
		KUNIT_EXPECT_EQ(test, f->refusals > 10 && f->reclaims, f->shape->freed);
	}
}

static const struct shape four_slots = { .limit = 4, .per_borrower = 1 };

static void kept_items_leave_the_stock_for_good(struct kunit *test)
{
	struct fixture *f = create_fixture(test, &four_slots);
	struct agx_borrower borrower;

	agx_borrower_init(&borrower, &f->stock, 1);
	f->ops.attach = NULL;

	for (unsigned int i = 0; i < four_slots.limit; i++) {
		struct agx_stock_item *item;

		KUNIT_ASSERT_EQ(test, agx_stock_reserve(&borrower), 0);

		guard(mutex)(&f->lock);
		item = agx_stock_take_locked(&borrower);
		KUNIT_EXPECT_EQ(test, item->index, i);
		KUNIT_EXPECT_EQ(test, agx_stock_keep_locked(item), i < 3);
		agx_stock_put_locked(item);

		/* A taker that reserved earlier must not wait for it. */
		KUNIT_EXPECT_EQ(test, agx_stock_check_locked(&borrower), -ENOMEM);
		agx_stock_unreserve_locked(&borrower);
	}
}

static void items_set_aside_return_when_recalled(struct kunit *test)
{
	struct fixture *f = create_fixture(test, &four_slots);
	struct agx_borrower *borrower = &f->clients[0].borrower;
	unsigned int limit = four_slots.limit;

	f->ops.create = create_quietly;
	KUNIT_ASSERT_EQ(test, agx_stock_reserve(borrower), 0);

	for (unsigned int i = 0; i < 2 * limit - 1; i++) {
		struct agx_stock_item *item;

		KUNIT_ASSERT_EQ(test, agx_stock_add_spare(&f->stock), 0);

		guard(mutex)(&f->lock);
		KUNIT_ASSERT_EQ(test, agx_stock_check_locked(borrower), 0);
		item = agx_stock_share_locked(borrower);
		KUNIT_EXPECT_EQ(test, item->index, i % limit);
		agx_stock_put_locked(item);
		agx_stock_set_aside_locked(item);
		if (!f->stock.total)
			agx_stock_recall_locked(&f->stock);
	}
	KUNIT_EXPECT_EQ(test, f->stock.total, 1);
}

static struct kunit_case agx_stock_cases[] = {
	KUNIT_CASE_PARAM(random_use_matches_the_reference, shape_gen_params),
	KUNIT_CASE(kept_items_leave_the_stock_for_good),
	KUNIT_CASE(items_set_aside_return_when_recalled),
	{}
};

static struct kunit_suite agx_stock_suite = {
	.name = "agx_stock",
	.test_cases = agx_stock_cases,
};

kunit_test_suite(agx_stock_suite);
