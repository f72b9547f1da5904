export * from 'hashlanes/compat/argon2';
export { default } from 'hashlanes/compat/argon2';
