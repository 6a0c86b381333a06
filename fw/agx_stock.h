/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_STOCK_H
#define AGX_STOCK_H

#include <linux/idr.h>
#include <linux/list.h>
#include <linux/mutex.h>

struct agx_stock;

/**
 * struct agx_borrower - one VM's or queue's share of a stock
 * @stock: what it borrows from
 * @idle: its items that have no user, most recently used first
 * @shared: its item that is in use, if it takes items with agx_stock_share()
 * @owned: how many items are set up for it
 * @demand: reservations not yet given up
 * @limit: the most items that it may own
 *
 * &agx_stock.lock covers all that changes.
 */
struct agx_borrower {
	struct agx_stock *stock;
	struct list_head idle;
	struct agx_stock_item *shared;
	unsigned int owned;
	unsigned int demand;
	unsigned int limit;
};

/**
 * struct agx_stock_item - one item, embedded in the caller's structure
 * @stock_link: in &agx_stock.spare, &agx_stock.idle or &agx_stock.aside while it has no user
 * @borrower_link: in &agx_borrower.idle
 * @borrower: whom it is set up for, or NULL
 * @index: below the stock's first limit, and unique in the stock
 * @users: how many need it now
 * @idle_since: jiffies when it was last put
 * @used: someone has had it, so it is no longer as it was created
 * @aside: it is in &agx_stock.aside
 * @kept: it stays as it is for good, and no longer counts as the stock's
 *
 * &agx_stock.lock covers all that changes.
 */
struct agx_stock_item {
	struct list_head stock_link;
	struct list_head borrower_link;
	struct agx_borrower *borrower;
	unsigned int index;
	unsigned int users;
	unsigned long idle_since;
	bool used;
	bool aside;
	bool kept;
};

/**
 * struct agx_stock_ops - what a stock's items are
 * @create: makes an item, outside &agx_stock.lock. May return an error pointer.
 * @add: it joins the stock, under the lock; may be NULL
 * @destroy: frees one, outside the lock. NULL if items must never be freed.
 * @attach: sets an item up for its new borrower, under the lock; may be NULL
 * @detach: undoes that, under the lock
 */
struct agx_stock_ops {
	struct agx_stock_item *(*create)(struct agx_stock *stock, unsigned int index);
	void (*add)(struct agx_stock *stock, struct agx_stock_item *item);
	void (*destroy)(struct agx_stock *stock, struct agx_stock_item *item);
	void (*attach)(struct agx_stock *stock, struct agx_stock_item *item);
	void (*detach)(struct agx_stock *stock, struct agx_stock_item *item);
};

/**
 * struct agx_stock - a bounded, device-wide supply of like items
 * @ops: the items' operations
 * @lock: the caller's lock, which is never held across reclaim
 * @create_lock: serialises making and freeing items; taken before @lock
 * @indices: those that items have; under @create_lock
 * @spare: items with no borrower, longest unused first; under @lock
 * @idle: borrowed items with no user, longest unused first; under @lock
 * @aside: items that are not lent, nor in @total and @limit, until recalled; under @lock
 * @total: how many items exist; under @lock
 * @wanted: how many would serve all borrowers at once; under @lock
 * @limit: the most items that may exist; under @lock
 * @kept: items that have left @total and @limit for good; under @lock
 */
struct agx_stock {
	const struct agx_stock_ops *ops;
	struct mutex *lock; /* guards the lists and counts */
	struct mutex create_lock; /* guards the indices */
	struct ida indices;
	struct list_head spare;
	struct list_head idle;
	struct list_head aside;
	unsigned int total;
	unsigned int wanted;
	unsigned int limit;
	unsigned int kept;
};

void agx_stock_init(struct agx_stock *stock, const struct agx_stock_ops *ops, struct mutex *lock,
		    unsigned int limit);
void agx_borrower_init(struct agx_borrower *borrower, struct agx_stock *stock, unsigned int limit);
void agx_borrower_fini(struct agx_borrower *borrower);
void agx_borrower_return_locked(struct agx_borrower *borrower);

int agx_stock_add_spare(struct agx_stock *stock);
int agx_stock_reserve(struct agx_borrower *borrower);
void agx_stock_unreserve_locked(struct agx_borrower *borrower);

int agx_stock_check_locked(const struct agx_borrower *borrower);
struct agx_stock_item *agx_stock_take_locked(struct agx_borrower *borrower);
struct agx_stock_item *agx_stock_share_locked(struct agx_borrower *borrower);
void agx_stock_put_locked(struct agx_stock_item *item);
bool agx_stock_keep_locked(struct agx_stock_item *item);
void agx_stock_set_aside_locked(struct agx_stock_item *item);
void agx_stock_recall_locked(struct agx_stock *stock);

bool agx_stock_try_free_idle(struct agx_stock *stock, unsigned long idle_jiffies);

#endif /* AGX_STOCK_H */
