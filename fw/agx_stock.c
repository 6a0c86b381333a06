// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Stocks
 *
 * Work slots, firmware queues, operand pools and the firmware's half of a TVB
 * are alike. They are dear to make, the firmware can take only so many, most
 * can never be freed because it may have them in its cache, and each must be
 * set up for one VM or queue before use. A stock holds the items of one kind.
 *
 * The ioctl *reserves*: it records the demand and, while the stock is below its
 * limit, makes an item if the borrower has too few. Publishing *takes*, which
 * needs no memory. An item stays set up for its borrower afterwards, so a steady
 * client gets its own back at no cost. Once the stock is at its limit, takers
 * get the item that has been idle longest, whoever had it.
 *
 * While there is any demand at least one item exists, unless the last one had to
 * be kept. Items in use come back when published work retires, so a taker that
 * finds none need only wait.
 */

#include <linux/cleanup.h>
#include <linux/err.h>
#include <linux/jiffies.h>
#include <linux/lockdep.h>

#include "fw/agx_stock.h"

/* At most three quarters of a stock are ever kept. */
#define AGX_STOCK_KEPT_PER_LEFT	3

void agx_stock_init(struct agx_stock *stock, const struct agx_stock_ops *ops, struct mutex *lock,
		    unsigned int limit)
{
	*stock = (struct agx_stock){ .ops = ops, .lock = lock, .limit = limit };
	mutex_init(&stock->create_lock);
	ida_init(&stock->indices);
	INIT_LIST_HEAD(&stock->spare);
	INIT_LIST_HEAD(&stock->idle);
	INIT_LIST_HEAD(&stock->aside);
}

void agx_borrower_init(struct agx_borrower *borrower, struct agx_stock *stock, unsigned int limit)
{
	*borrower = (struct agx_borrower){ .stock = stock, .limit = limit };
	INIT_LIST_HEAD(&borrower->idle);
}

static void agx_stock_make_idle(struct agx_stock_item *item)
{
	item->idle_since = jiffies;
	list_add_tail(&item->stock_link, &item->borrower->stock->idle);
	list_add(&item->borrower_link, &item->borrower->idle);
}

static void agx_stock_detach(struct agx_stock *stock, struct agx_stock_item *item)
{
	stock->ops->detach(stock, item);
	list_del(&item->borrower_link);
	list_move_tail(&item->stock_link, &stock->spare);
	item->borrower->owned--;
	item->borrower = NULL;
}

static void agx_stock_attach_spare(struct agx_stock *stock, struct agx_borrower *borrower)
{
	struct agx_stock_item *item = list_first_entry(&stock->spare, typeof(*item), stock_link);

	list_del(&item->stock_link);
	item->borrower = borrower;
	borrower->owned++;
	if (stock->ops->attach)
		stock->ops->attach(stock, item);
	item->used = true;
	agx_stock_make_idle(item);
}

/* Returns false if the borrower is short of an item that the stock could make. */
static bool agx_stock_supply(struct agx_stock *stock, struct agx_borrower *borrower)
{
	if (borrower->owned >= min(borrower->demand, borrower->limit))
		return true;

	if (list_empty(&stock->spare))
		return stock->total >= stock->limit;

	agx_stock_attach_spare(stock, borrower);
	return true;
}

static int agx_stock_create(struct agx_stock *stock)
{
	struct agx_stock_item *item;
	int index;

	lockdep_assert_held(&stock->create_lock);

	index = ida_alloc(&stock->indices, GFP_KERNEL);
	if (index < 0)
		return index;

	item = stock->ops->create(stock, index);
	if (IS_ERR(item)) {
		ida_free(&stock->indices, index);
		return PTR_ERR(item);
	}
	item->index = index;

	guard(mutex)(stock->lock);
	list_add_tail(&item->stock_link, &stock->spare);
	stock->total++;
	if (stock->ops->add)
		stock->ops->add(stock, item);

	return 0;
}

static int agx_stock_grow(struct agx_stock *stock, struct agx_borrower *borrower)
{
	int err;

	/* Its holder may be allocating tens of MiB, in a cgroup that is short of memory. */
	ACQUIRE(mutex_kill, lock)(&stock->create_lock);
	err = ACQUIRE_ERR(mutex_kill, &lock);
	if (err)
		return err;

	scoped_guard(mutex, stock->lock)
		if (agx_stock_supply(stock, borrower))
			return 0;

	err = agx_stock_create(stock);
	if (err)
		return err;

	guard(mutex)(stock->lock);
	agx_stock_supply(stock, borrower);

	return 0;
}

/* Makes an item ahead of the demand, unless the stock is at its limit. May reclaim. */
int agx_stock_add_spare(struct agx_stock *stock)
{
	guard(mutex)(&stock->create_lock);

	scoped_guard(mutex, stock->lock)
		if (stock->total >= stock->limit)
			return 0;

	return agx_stock_create(stock);
}

/**
 * agx_stock_reserve() - announce that an item will be taken
 * @borrower: who will take it
 *
 * Running out of memory matters only if there is no item at all to wait for.
 *
 * Return: 0, or a negative error with nothing reserved.
 */
int agx_stock_reserve(struct agx_borrower *borrower)
{
	struct agx_stock *stock = borrower->stock;
	int err;

	scoped_guard(mutex, stock->lock) {
		if (borrower->demand++ < borrower->limit)
			stock->wanted++;
		if (agx_stock_supply(stock, borrower))
			return 0;
	}

	err = agx_stock_grow(stock, borrower);
	if (!err)
		return 0;

	guard(mutex)(stock->lock);
	if (stock->total)
		return 0;

	agx_stock_unreserve_locked(borrower);
	return err;
}

/* Ends a reservation, whether or not an item was taken and put for it. */
void agx_stock_unreserve_locked(struct agx_borrower *borrower)
{
	lockdep_assert_held(borrower->stock->lock);

	if (--borrower->demand < borrower->limit)
		borrower->stock->wanted--;
}

/* Returns 0 if taking or sharing would succeed now, -EBUSY if later, and -ENOMEM if never. */
int agx_stock_check_locked(const struct agx_borrower *borrower)
{
	const struct agx_stock *stock = borrower->stock;

	lockdep_assert_held(stock->lock);

	if (borrower->shared || !list_empty(&borrower->idle))
		return 0;
	if (!stock->total)
		return -ENOMEM;
	if (borrower->owned >= borrower->limit ||
	    (list_empty(&stock->spare) && list_empty(&stock->idle)))
		return -EBUSY;

	return 0;
}

/* Takes an item for one user. Only after agx_stock_check_locked(). */
struct agx_stock_item *agx_stock_take_locked(struct agx_borrower *borrower)
{
	struct agx_stock *stock = borrower->stock;
	struct agx_stock_item *item;

	lockdep_assert_held(stock->lock);

	if (list_empty(&borrower->idle)) {
		if (list_empty(&stock->spare))
			agx_stock_detach(stock,
					 list_first_entry(&stock->idle, typeof(*item), stock_link));
		agx_stock_attach_spare(stock, borrower);
	}

	item = list_first_entry(&borrower->idle, typeof(*item), borrower_link);
	list_del(&item->borrower_link);
	list_del(&item->stock_link);
	item->users = 1;

	return item;
}

/* The same for a borrower whose users all need its one item. */
struct agx_stock_item *agx_stock_share_locked(struct agx_borrower *borrower)
{
	lockdep_assert_held(borrower->stock->lock);

	if (borrower->shared)
		borrower->shared->users++;
	else
		borrower->shared = agx_stock_take_locked(borrower);

	return borrower->shared;
}

void agx_stock_put_locked(struct agx_stock_item *item)
{
	lockdep_assert_held(item->borrower->stock->lock);

	if (--item->users)
		return;

	item->borrower->shared = NULL;
	agx_stock_make_idle(item);
}

/**
 * agx_stock_keep_locked() - leave an item that is in use as it is, for good
 * @item: the item. If it is shared, its borrower can go on sharing it.
 *
 * Return: false if that leaves too little of the stock to go on with.
 */
bool agx_stock_keep_locked(struct agx_stock_item *item)
{
	struct agx_stock *stock = item->borrower->stock;

	lockdep_assert_held(stock->lock);

	if (!item->kept) {
		item->kept = true;
		item->users++;
		item->borrower->owned -= item != item->borrower->shared;
		stock->total--;
		stock->limit--;
		stock->kept++;
	}

	return stock->kept <= AGX_STOCK_KEPT_PER_LEFT * stock->limit;
}

/* Takes an idle item from its borrower and out of use. The caller sees that another is left. */
void agx_stock_set_aside_locked(struct agx_stock_item *item)
{
	struct agx_stock *stock = item->borrower->stock;

	lockdep_assert_held(stock->lock);

	agx_stock_detach(stock, item);
	list_move_tail(&item->stock_link, &stock->aside);
	item->aside = true;
	stock->total--;
	stock->limit--;
}

/* Puts all items that were set aside back into use. */
void agx_stock_recall_locked(struct agx_stock *stock)
{
	struct agx_stock_item *item;

	lockdep_assert_held(stock->lock);

	list_for_each_entry(item, &stock->aside, stock_link) {
		item->aside = false;
		stock->total++;
		stock->limit++;
	}
	list_splice_tail_init(&stock->aside, &stock->spare);
}

/* Gives back the borrower's idle items. */
void agx_borrower_return_locked(struct agx_borrower *borrower)
{
	struct agx_stock_item *item, *next;

	lockdep_assert_held(borrower->stock->lock);

	list_for_each_entry_safe(item, next, &borrower->idle, borrower_link)
		agx_stock_detach(borrower->stock, item);
}

static struct agx_stock_item *agx_stock_remove_surplus(struct agx_stock *stock)
{
	struct agx_stock_item *item;

	if (stock->total <= stock->wanted || list_empty(&stock->spare))
		return NULL;

	item = list_first_entry(&stock->spare, typeof(*item), stock_link);
	list_del(&item->stock_link);
	stock->total--;

	return item;
}

static bool agx_stock_destroy(struct agx_stock *stock, struct agx_stock_item *item)
{
	lockdep_assert_held(&stock->create_lock);

	if (!item)
		return false;

	ida_free(&stock->indices, item->index);
	stock->ops->destroy(stock, item);
	return true;
}

/* For a borrower with no demand. Frees what nobody else wants, if items can be freed. */
void agx_borrower_fini(struct agx_borrower *borrower)
{
	struct agx_stock *stock = borrower->stock;
	struct agx_stock_item *item;

	scoped_guard(mutex, stock->lock)
		agx_borrower_return_locked(borrower);

	if (!stock->ops->destroy)
		return;

	guard(mutex)(&stock->create_lock);
	do {
		scoped_guard(mutex, stock->lock)
			item = agx_stock_remove_surplus(stock);
	} while (agx_stock_destroy(stock, item));
}

static void agx_stock_detach_unwanted(struct agx_stock *stock, unsigned long idle_jiffies)
{
	struct agx_stock_item *item;

	list_for_each_entry(item, &stock->idle, stock_link) {
		if (!item->borrower->demand &&
		    time_after_eq(jiffies, item->idle_since + idle_jiffies)) {
			agx_stock_detach(stock, item);
			return;
		}
	}
}

/* For memory reclaim. Returns true if it freed an item that nobody has wanted for so long. */
bool agx_stock_try_free_idle(struct agx_stock *stock, unsigned long idle_jiffies)
{
	struct agx_stock_item *item = NULL;

	ACQUIRE(mutex_try, create_lock)(&stock->create_lock);
	if (ACQUIRE_ERR(mutex_try, &create_lock))
		return false;

	scoped_cond_guard(mutex_try, return false, stock->lock) {
		if (list_empty(&stock->spare))
			agx_stock_detach_unwanted(stock, idle_jiffies);
		item = agx_stock_remove_surplus(stock);
	}

	return agx_stock_destroy(stock, item);
}
