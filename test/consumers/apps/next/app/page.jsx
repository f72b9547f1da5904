'use client';

import * as hashlanes from 'hashlanes';
import { useEffect } from 'react';
import { check } from '../../check.js';

export default function Page() {
  useEffect(() => {
    check(hashlanes).then((result) => {
      document.title = result;
    });
  }, []);
  return <p>Checking</p>;
}
