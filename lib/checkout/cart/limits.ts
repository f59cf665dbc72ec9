export const MAX_QUANTITY = 999;
/** Different products in one cart. */
export const MAX_LINES = 200;
/** How long a cart outlives its last change. */
export const CART_DAYS = 30;
/** Characters in each field that a shopper types. */
export const MAX_LENGTH = {
  name: 100,
  phone: 30,
  address: 500,
  email: 254,
  country: 2,
  postcode: 20,
  shippingMethod: 60,
} as const;
