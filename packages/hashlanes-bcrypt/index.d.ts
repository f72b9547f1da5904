export * from 'hashlanes/compat/bcrypt';
export { default } from 'hashlanes/compat/bcrypt';
