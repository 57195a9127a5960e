"use strict";

const { EventEmitter } = require("node:events");

/** How many lines a cart may hold. */
const MAX_LINES = 0x32,
  SKU = /^[a-z]+-\d{3}$/iu;

/** Keeps values in memory. */
function Store(name) {
  this.name = name;
  this.events = new EventEmitter();
  this.values = new Map();
}

Store.prototype.save = function (key, value) {
  if (!SKU.test(key)) throw new Error(`bad key:\t${key}`);
  this.values.set(key, value);
};

exports.Store = Store;
exports.MAX_LINES = MAX_LINES;
exports.toCents = (amount) => Math.round((amount + 0.0) * 1e2);
