/** The admin's sections, in the order shown. */
export const ADMIN_NAV = [
  { href: "/admin", label: "Dashboard" },
  { href: "/admin/jobs", label: "Price jobs" },
  { href: "/admin/products", label: "Products" },
  { href: "/admin/categories", label: "Categories" },
  { href: "/admin/imports", label: "Import" },
  { href: "/admin/orders", label: "Orders" },
  { href: "/admin/refunds", label: "Refunds" },
  { href: "/admin/delivery", label: "Delivery" },
  { href: "/admin/mail", label: "Mail" },
  { href: "/admin/pages", label: "Pages" },
  { href: "/admin/settings", label: "Settings" },
  { href: "/admin/purge", label: "Purge" },
  { href: "/admin/lab", label: "Lab" },
] as const;
