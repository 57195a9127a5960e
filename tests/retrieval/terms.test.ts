import { expect, test } from "vitest";
import { rememberingTermsOf, termsOf } from "../../src/graph/retrieval/terms.ts";

test.each([
  ["refreshSessionToken", "refresh_session_token"],
  ["HTTPServer", "http_server"],
  ["parseURLs", "parse_url"],
  ["caching policies", "cached policy"],
  ["Café crème", "CAFE CREME"],
  ["cafe\u0301", "café"],
  ["größeÄndern", "grosse_andern"],
  ["ｃａｒｔ", "cart"],
  ["корзина", "Корзины"],
  ["الفاتورة", "فاتورة"],
])("%s and %s have the same terms", (one, other) => {
  expect(termsOf(one)).toEqual(termsOf(other));
  expect(termsOf(one)).not.toEqual([]);
});

test.each([
  ["queryset", "QuerySet"],
  ["query set", "QuerySet"],
  ["购物车", "计算购物车的总价"],
  ["税", "消费税"],
  ["セッション", "期限切れのセッションを更新する"],
  ["장바구니", "장바구니에"],
  ["ตะกร้า", "เพิ่มลงตะกร้าสินค้า"],
  ["cart", "把cart清空"],
  ["भुगतान", "भुगतान करें"],
])("%s is found in %s", (part, whole) => {
  expect(termsOf(part)).not.toEqual([]);
  expect(termsOf(whole)).toEqual(expect.arrayContaining(termsOf(part)));
});

test("keeps order, repeats and negations, and finds nothing in punctuation", () => {
  expect(termsOf("not cart, cart")).toEqual(["not", "cart", "cart"]);
  expect(termsOf("… ___ → 🙂")).toEqual([]);
});

test("remembering words changes no term", () => {
  const text = "addItem añadir 购物车 addItem añadir";
  expect(rememberingTermsOf()(text)).toEqual(termsOf(text));
});
