"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.PROTOCOL = void 0;
exports.messageOf = messageOf;
exports.PROTOCOL = 1;
function messageOf(error) {
    return error instanceof Error ? error.message : String(error);
}
