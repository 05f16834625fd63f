// Types only. The file that `gridtick types` prints declares the global `gridtickTypes`, and each type here
// follows from it. In a project without that file they are as loose as JavaScript.

/**
 * @template Declared
 * @template Otherwise
 * @typedef {typeof globalThis extends {gridtickTypes: object} ? Declared : Otherwise} IfDeclared
 */

/**
 * @template {string} Name
 * @template [Otherwise=any]
 * @typedef {typeof globalThis extends {gridtickTypes: Record<Name, infer Type>} ? Type : Otherwise} Part
 */

/** @typedef {Part<"entities", Record<string, any>>} Kinds */
/** @typedef {Part<"events", Record<string, any>>} Events */
/** @typedef {Part<"commands", Record<string, any>>} Commands */
/** @typedef {Part<"controlled", string> & keyof Kinds} ControlledKind */

/**
 * An entity of one of these kinds. A test of `kind` narrows `state`.
 * @template {keyof Kinds} [Name=keyof Kinds]
 * @typedef {{[Kind in Name]: {id: number, kind: Kind, owner: string, mine: boolean, state: Kinds[Kind]}}[Name]} OfKind
 */

/**
 * @template Type
 * @typedef {Type extends object ? {[Field in keyof Type]?: SomeOf<Type[Field]>} : Type} SomeOf
 */

/**
 * A value to send, in which missing fields are zero.
 * @template Type
 * @typedef {IfDeclared<keyof Type extends never ? Record<string, never> : SomeOf<Type>, object>} Sent
 */

/**
 * Refuses each field of Given that Wanted lacks. TypeScript does that by itself only for a literal, and not for
 * one that a callback returns.
 * @template Given
 * @template Wanted
 * @typedef {Wanted extends (infer Element)[]
 *   ? Only<Given extends readonly (infer Item)[] ? Item : never, Element>[]
 *   : Wanted extends object
 *     ? {[Field in keyof Given]: Field extends keyof Wanted ? Only<Given[Field], Wanted[Field]> : never}
 *     : Wanted} Only
 */

/**
 * @template Given
 * @typedef {Given & Only<Given, Part<"input">>} CheckedInput
 */

/**
 * @template State
 * @template Input
 * @typedef {object} DeclaredPrediction
 * @property {() => CheckedInput<Input>} [input]
 * @property {import("./game.js").Step<State, Part<"input">>} [step]
 * @property {{[Kind in keyof Kinds]?: (context: import("./game.js").StepContext, state: Kinds[Kind]) => void}} [steps]
 */

export {};
